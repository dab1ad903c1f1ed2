#include "poolcheck/gtest/failure_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_json.hpp"

namespace poolcheck::gtest {

std::string failure_text(const Finding& finding) {
  std::string text =
      fmt::format("Finding {} ({}, {} of the cases{}): {}", finding.id, name(finding.kind),
                  finding.count, finding.flaky ? ", flaky" : "", printable(finding.message));
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("\n  {:<6} {}", label, printable(value));
  };
  if (finding.cause) add("cause", fmt::format("{} ({})", finding.explanation, *finding.cause));
  if (!finding.conditions.empty())
    add("only", fmt::format("{}", fmt::join(finding.conditions, ", ")));
  add("rule", fmt::format("{} ({}): {}", finding.rule.id, name(finding.rule.standing),
                          finding.rule.statement));
  if (!finding.paths.empty()) add("paths", fmt::format("{}", fmt::join(finding.paths, ", ")));
  add("case", to_text(finding.shrunk));
  add("debug", fmt::format("set POOLCHECK_REPLAY to that case, and run with --gtest_filter='{}.*'",
                           finding.target));
  return text;
}

}  // namespace poolcheck::gtest
