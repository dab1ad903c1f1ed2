#pragma once

#include <filesystem>
#include <string_view>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

inline constexpr std::string_view kResultsFile = "results.json";
inline constexpr std::string_view kHtmlFile = "report.html";
inline constexpr std::string_view kJunitFile = "junit.xml";
inline constexpr std::string_view kSummaryFile = "summary.md";

/// Creates `dir` and tries it, so that no run is spent on reports that cannot be kept.
/// Throws InputError.
void prepare_report_dir(const std::filesystem::path& dir);

/// Replaces each of the four files atomically, and none until all are written in full, and then
/// updates the reproducers. Throws InputError, also rather than replace another program's file.
void write_reports(const Result& result, const std::filesystem::path& dir);

/// Replaces one file atomically, through a symbolic link if it is one. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view text);

/// Keeps the case of each finding of a target as <id>.json in `dir`, unless it has that file.
void add_to_corpus(const Result& result, const std::filesystem::path& dir);

}  // namespace poolcheck
