#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "poolcheck/formats/stored_case.hpp"

// Whatever is wrong with a file is an InputError that starts with its name and line.
namespace poolcheck {

/// What cannot be read, among cases that can.
struct BadCase {
  std::string message;  ///< "cases.jsonl:3: unknown key 'opst'"
  /// False for a mistake between two cases, and for a whole file.
  bool takes_place_of_case = true;
};

using TakeCase = std::function<void(StoredCase)>;
using TakeBadCase = std::function<void(const BadCase&)>;

/// Throws its message, which ends the reading.
[[noreturn]] void refuse_bad_case(const BadCase& bad);

/// Calls `take` for each case of a case file as soon as it is read. "-" is standard input.
/// An InputError from `take` gets the case's place too.
void for_each_case(const std::filesystem::path& file, const TakeCase& take);

/// The same, but errors go to `take_bad` and the reading goes on. A file that cannot be opened
/// still throws.
void for_each_case(const std::filesystem::path& file, const TakeCase& take,
                   const TakeBadCase& take_bad);

/// Reads case files, and searches folders, in order of name, for *.json and *.jsonl files and for
/// ONNX backend tests.
StoredCases read_cases(const std::vector<std::filesystem::path>& paths);

/// The same, but cases go to `take` and are not in the result, and errors go to `take_bad`. One of
/// `paths` that cannot be opened still throws.
StoredCases stream_cases(const std::vector<std::filesystem::path>& paths, const TakeCase& take,
                         const TakeBadCase& take_bad);

}  // namespace poolcheck
