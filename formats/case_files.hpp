#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "poolcheck/formats/stored_case.hpp"

// Whatever is wrong with a file is an InputError that starts with its name and line.
namespace poolcheck {

/// Calls `take` for each case of a case file as soon as it is read. "-" is standard input.
/// An InputError from `take` gets the case's place too.
void for_each_case(const std::filesystem::path& file, const std::function<void(StoredCase)>& take);

/// Reads case files, and searches folders, in order of name, for *.json and *.jsonl files and for
/// ONNX backend tests.
StoredCases read_cases(const std::vector<std::filesystem::path>& paths);

}  // namespace poolcheck
