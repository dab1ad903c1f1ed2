#include <gtest/gtest.h>

#include <cstdlib>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/suites/gate.hpp"
#include "poolcheck/targets/registry.hpp"

// Real plug-ins, under the real gate.
namespace poolcheck {
namespace {

const std::string kPlugins = built("lib/plugins");

Result gate_of(const std::string& plugin, std::int64_t cases, const RunOptions& options = {}) {
  const Targets targets = start_targets({"plugin:" + kPlugins + "/" + plugin + ".so"});
  return run_gate(Schedule({}, 1, {.targets = {targets[0]->capabilities()}}), cases, targets,
                  options);
}

Result gate_with_slip(const std::string& slip, std::int64_t cases) {
  ::setenv("SLIP", slip.c_str(), 1);
  return gate_of("slips", cases);
}

void expect_clean(const Result& result, std::int64_t least_passed) {
  for (const Finding& finding : result.findings)
    ADD_FAILURE() << finding.message << "\n" << to_text(finding.shrunk);
  EXPECT_GE(result.total().passed, least_passed);
}

TEST(Plugin, TheExamplesPass) {
  expect_clean(gate_of("plan_example", 1000), 950);
  expect_clean(gate_of("case_example", 500), 470);
}

TEST(Plugin, ThePlanInCMeansWhatThePlanDoes) {
  const Result result = gate_of("any_plan", 3000, {{.readings = Readings::principal_only}});
  expect_clean(result, 2850);
  EXPECT_GT(result.targets[0].paths.at("channels-last"), 2850);
}

TEST(Plugin, WhatIsDeclaredIsNoSlip) {
  for (const char* slip : {"", "reads-declared", "needs-alignment"})
    expect_clean(gate_with_slip(slip, 200), 190);
}

TEST(Plugin, EachSlipIsOneFindingThatNamesIt) {
  struct Slip {
    std::string name;
    std::string message;
    FailureKind kind = FailureKind::memory;
  };
  const std::vector<Slip> slips{
      {"skips-last-row", "left output[0, 0, 0] unwritten"},
      {"skips-empty-windows", "unwritten"},
      {"starts-from-output", "used what an output buffer held before the call"},
      {"reads-past-input", "read past the end of the input, at byte offset 4 of a 4-byte buffer"},
      {"reads-before-input", "read before the start of the input, at byte offset -4"},
      {"reads-past-output", "read past the end of the output, at byte offset 4"},
      {"reads-before-output", "read before the start of the output, at byte offset -4"},
      {"writes-past-output", "wrote past the end of the output, at byte offset 4"},
      {"writes-before-output", "wrote before the start of the output, at byte offset -4"},
      {"writes-past-input", "wrote past the end of the input, at byte offset 4"},
      {"rewrites-input", "wrote to the input, at byte offset 0"},
      {"reads-more-than-declared", "offset 20 of a 4-byte buffer, though it declares only 16 more"},
      {"uses-declared", "used what it read outside a buffer: output[0, 0, 0]"},
      {"writes-declared", "wrote past the end of the output, at byte offset 8"},
      {"runs-away", "wrote past the end of the output, at byte offset 4"},
      {"crashes", "signal 11", FailureKind::crash},
      {"returns-nonsense", "returned 7, which is no poolcheck_status", FailureKind::protocol}};
  for (const Slip& slip : slips) {
    SCOPED_TRACE(slip.name);
    const Result result = gate_with_slip(slip.name, slip.name == "skips-empty-windows" ? 300 : 8);
    ASSERT_EQ(result.findings.size(), 1);
    EXPECT_EQ(result.findings[0].kind, slip.kind);
    EXPECT_TRUE(contains(result.findings[0].message, slip.message));
    EXPECT_FALSE(result.findings[0].flaky);
  }
}

}  // namespace
}  // namespace poolcheck
