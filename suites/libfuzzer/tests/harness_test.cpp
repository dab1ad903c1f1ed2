#include "poolcheck/libfuzzer/harness.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <random>
#include <vector>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/targets/plugin/c_kernel.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
poolcheck::Kernel optimized_kernel();

namespace poolcheck::libfuzzer {
namespace {

void for_random_bytes(int count, const std::function<void(std::span<const std::uint8_t>)>& take) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int number = 0; number < count; ++number) {
    std::vector<std::uint8_t> bytes(number % 400);
    for (std::uint8_t& byte : bytes) byte = random();
    take(bytes);
  }
}

void fuzz(const Kernel& kernel, int count = 300, const Options& options = {}) {
  Harness harness(kernel, options);
  for_random_bytes(count, [&](auto bytes) { harness.run(bytes); });
}

/// The example plug-in, and then `slip`.
Kernel example_with(const CodePath::OnPlan& slip) {
  Kernel kernel = plugin_kernel(poolcheck_plugin_entry);
  kernel.paths[0].run = [slip, right = std::get<CodePath::OnPlan>(kernel.paths[0].run)](
                            const Plan& plan, const void* input, void* output, void* indices) {
    right(plan, input, output, indices);
    if (element_count(output_shape(plan)) > 0) slip(plan, input, output, indices);
  };
  return kernel;
}

void spoil(const Plan&, const void*, void* output, void*) { *static_cast<float*>(output) = 12345; }

TEST(Harness, RightKernelsSurviveAnyBytes) {
  for_random_bytes(
      400, [](auto bytes) { EXPECT_EQ(LLVMFuzzerTestOneInput(bytes.data(), bytes.size()), 0); });
  fuzz(optimized_kernel());
  int calls = 0;
  fuzz(example_with([&](const Plan&, const void*, void*, void*) { ++calls; }));
  EXPECT_GT(calls, 400);
}

TEST(Harness, AFailurePrintsItsMessageAndCaseAndAborts) {
  const auto aborted = testing::KilledBySignal(SIGABRT);
  EXPECT_EXIT(fuzz(example_with(spoil)), aborted, "poolcheck: value, .* is 12345.*\n.\"opset\"");
  const auto underruns = [](const Plan&, const void*, void* output, void*) {
    static_cast<float*>(output)[-1] = 0;
  };
  EXPECT_EXIT(fuzz(example_with(underruns)), aborted, "memory, .*before the start of the output");
  const auto declines = [](const Plan&, const void*, void*, void*) { throw UnsupportedCase("no"); };
  EXPECT_EXIT(fuzz(example_with(declines)), aborted, "refusal, .*no., which it has declared");
}

TEST(Harness, ABaselineCoversOnlyItsTarget) {
  const ScratchFolder folder;
  const std::string baseline = folder.write(
      "baseline.json",
      R"({"format": 1, "entries": [{"reason": "known", "target": "kernel", "kind": "value"}]})");
  fuzz(example_with(spoil), 100, {.baseline = baseline});
  EXPECT_DEATH(fuzz(example_with(spoil), 100, {.baseline = baseline, .name = "other"}), "12345");
}

TEST(Harness, AMutationChangesAFewBytesInPlace) {
  std::vector<std::uint8_t> bytes(200);
  EXPECT_EQ(mutate(std::span(bytes).first(10), 0, 1), 10);
  const std::size_t size = mutate(bytes, 10, 1);
  std::ptrdiff_t total = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::vector<std::uint8_t> changed(bytes.size());
    EXPECT_EQ(mutate(changed, size, seed), size);
    const std::ptrdiff_t changes = std::ssize(changed) - std::ranges::count(changed, 0);
    EXPECT_LE(changes, 6);
    total += changes;
  }
  EXPECT_GT(total, 100);
}

TEST(Harness, AWrongDescriptionExitsWithTwo) {
  EXPECT_EXIT(fuzz({}), testing::ExitedWithCode(2), "no code path");
}

}  // namespace
}  // namespace poolcheck::libfuzzer
