#pragma once

#include <filesystem>
#include <istream>
#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

inline constexpr int kResultsFormat = 1;

/// All of `result`, in the released format that docs/results.md describes.
std::string results_json(const Result& result);

/// Reads that text back, from this release or an earlier one. Throws an InputError that starts
/// with `source`.
Result read_results(std::istream& text, const std::string& source);

/// `path` is a results file, or a folder with one.
Result read_results(const std::filesystem::path& path);

}  // namespace poolcheck
