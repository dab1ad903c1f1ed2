#pragma once

#include <string>
#include <string_view>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// The first line. It does not show, and lets a workflow find its own comment again.
inline constexpr std::string_view kSummaryMark = "<!-- poolcheck summary -->";

/// GitHub takes 65,536 characters in a comment, and more on a job's page.
inline constexpr std::size_t kLongestSummary = 65'000;

/// Markdown for a job's page or a pull request, of at most kLongestSummary bytes.
std::string markdown_summary(const Result& result);

}  // namespace poolcheck
