#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "poolcheck/suites/sweep/sweep.hpp"
#include "poolcheck/suites/tests/wrong_kernels.hpp"

namespace poolcheck {
namespace {

SweepRequest small_request() {
  return {{{{"onnx", 22}}, {"MaxPool"}},
          parse_box("input=9-11,kernel=4-5,stride=2-3,dilation=1-2,pad=2-3,rank=3")};
}

bool has_note(const Result& result, const std::string& part) {
  return std::ranges::any_of(
      result.notes, [&](const std::string& note) { return note.find(part) != std::string::npos; });
}

TEST(RunSweep, PassesACorrectKernelAndSaysWhatItCovered) {
  const Result result = run_sweep(Sweep(small_request()), fake_target(kernel_with(nullptr)), {});
  EXPECT_TRUE(result.passed());
  EXPECT_EQ(result.run.suite, "sweep");
  EXPECT_EQ(result.cases, 24 * (4 + 3) * 2 * 3 * 2);
  EXPECT_TRUE(has_note(result, "input=9-11,kernel=4-5,stride=2-3,dilation=1-2,pad=2-3"));
  EXPECT_TRUE(has_note(result, "each mode of auto_pad, ceil_mode, indices."));
  EXPECT_TRUE(has_note(result, "The operators are onnx MaxPool 22."));
  EXPECT_TRUE(has_note(result, "all 2016 valid cases"));
}

TEST(RunSweep, CatchesAFaultAtOneGeometry) {
  // Only rounding up gives five windows here.
  const Axis geometry{10, 5, 4, 3, 1, 3, 2};
  const auto lose_last_tap = [&](Plan& plan) {
    if (plan.axes.size() == 3 && plan.axes[1] == geometry && !plan.indices) --plan.axes[1].kernel;
  };
  const Result result =
      run_sweep(Sweep(small_request()), fake_target(kernel_with(lose_last_tap)), {});
  EXPECT_EQ(result.total().failed, 1);
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(lower(result.findings[0].shrunk).plan().axes[1], geometry);
}

TEST(RunSweep, SaysWhenItWasCutShort) {
  SweepRequest request = small_request();
  request.most_cases = 50;
  const Result result = run_sweep(Sweep(request), fake_target(kernel_with(nullptr)), {});
  EXPECT_EQ(result.cases, 50);
  EXPECT_TRUE(has_note(result, "not exhaustive: --cases cut it to 50 of the 2016"));
  EXPECT_FALSE(has_note(result, "all 2016"));
}

TEST(RunSweep, ShardsAddUp) {
  const Sweep sweep(small_request());
  const Targets targets = fake_target(kernel_with(nullptr));
  Tally total;
  for (const std::int64_t shard : {0, 1, 2})
    total += run_sweep(sweep, targets, {.jobs = 2, .shard = shard, .shard_count = 3}).total();
  EXPECT_EQ(total, (Tally{.passed = sweep.size()}));
}

}  // namespace
}  // namespace poolcheck
