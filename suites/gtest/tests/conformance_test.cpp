#include "poolcheck/gtest/conformance.hpp"

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <future>
#include <mutex>
#include <sstream>
#include <thread>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/targets/plugin/c_kernel.hpp"

namespace poolcheck::gtest {
namespace {

/// The example plug-in, for AveragePool-22 alone, after `change` has had its way with the plan.
Kernel average_with(const std::function<void(Plan&)>& change) {
  const auto right =
      std::get<CodePath::OnPlan>(plugin_kernel(poolcheck_plugin_entry).paths.at(0).run);
  const auto run = [=](Plan plan, const void* input, void* output, void* indices) {
    change(plan);
    right(plan, input, output, indices);
  };
  return {.capabilities = R"({"supports": [{"opsets": ["onnx:22"], "ops": ["AveragePool"],
                                            "dtypes": ["f32"], "spatial_rank": 2}]})",
          .paths = {{"scalar", run}}};
}

void count_overhang(Plan& plan) {
  if (plan.divisor.count == Divisor::Count::padded_taps)
    plan.divisor.count = Divisor::Count::all_taps;
}

/// What the suite's only test reports.
std::string failures_of(const Kernel& kernel, const Options& options = {.cases = 300}) {
  const std::vector<Check> checks = checks_of("Mine", kernel, options);
  EXPECT_EQ(checks.size(), 1);
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    checks.at(0).run();
  }
  std::string text;
  for (int i = 0; i < results.size(); ++i) text += results.GetTestPartResult(i).message();
  return text;
}

TEST(Conformance, ThereIsATestForEachDeclaredOperatorVersion) {
  Kernel kernel = average_with([](Plan&) {});
  kernel.capabilities = R"({"supports": [{"opsets": ["onnx:13-22", "torch"], "spatial_rank": 2,
                                          "ops": ["MaxPool", "max_pool1d", "max_pool2d"]}]})";
  std::string names;
  for (const Check& check : checks_of("Mine", kernel)) names += check.name + " ";
  EXPECT_EQ(names, "onnx13_MaxPool onnx22_MaxPool torch_max_pool2d ");
}

TEST(Conformance, AFindingHasItsRuleAndACaseThatReplaysInProcess) {
  int calls_here = 0;
  const Kernel wrong = average_with([&](Plan& plan) {
    ++calls_here;
    count_overhang(plan);
  });
  const std::string text = failures_of(wrong);
  EXPECT_TRUE(contains(text, "onnx/overhang-divisor"));
  EXPECT_TRUE(contains(text, "scalar planar"));
  EXPECT_EQ(calls_here, 0);

  const std::size_t start = text.find("{\"opset\"");
  const std::string shrunk = text.substr(start, text.find('\n', start) - start);
  EXPECT_TRUE(contains(passes(wrong, shrunk).message(), "value, onnx/overhang-divisor: output["));
  EXPECT_TRUE(passes(average_with([](Plan&) {}), shrunk));
  const ScratchFolder folder;
  for (const std::string& value : {shrunk, folder.write("case.json", shrunk).string()}) {
    const ScopedVariable replay("POOLCHECK_REPLAY", value);
    calls_here = 0;
    EXPECT_TRUE(contains(failures_of(wrong), "onnx/overhang-divisor"));
    EXPECT_GT(calls_here, 0);
  }
}

TEST(Conformance, ACrashIsAFinding) {
  EXPECT_TRUE(
      contains(failures_of(average_with([](Plan&) { std::abort(); }), {.cases = 3}), "(crash"));
}

TEST(Conformance, ABaselineAcceptsAFinding) {
  const ScratchFolder folder;
  const std::string baseline = folder.write("baseline.json", R"({"format": 1, "entries": [
      {"reason": "known", "target": "Mine", "rule": "onnx/overhang-divisor"}]})");
  EXPECT_EQ(failures_of(average_with(count_overhang), {.cases = 300, .baseline = baseline}), "");
}

TEST(Conformance, StrictRefusesAnotherReading) {
  Kernel kernel = average_with(count_overhang);
  kernel.capabilities.replace(kernel.capabilities.find("22"), 2, "19");
  EXPECT_EQ(failures_of(kernel), "");
  const ScopedVariable strict("POOLCHECK_STRICT", "1");
  EXPECT_TRUE(contains(failures_of(kernel), "--strict accepts only"));
}

TEST(Conformance, TheSeedAndTheCountChooseTheCases) {
  const Kernel wrong = average_with(count_overhang);
  const std::string second = failures_of(wrong, {.cases = 400, .seed = 2});
  EXPECT_NE(failures_of(wrong, {.cases = 400}), second);
  const ScopedVariable seed("POOLCHECK_SEED", "2");
  const ScopedVariable cases("POOLCHECK_CASES", "400");
  EXPECT_EQ(failures_of(wrong, {.cases = 1}), second);
}

TEST(Conformance, WhatJudgesNoValidCaseOrIsSetUpWronglyFails) {
  const Kernel right = average_with([](Plan&) {});
  EXPECT_TRUE(contains(failures_of(right, {.cases = 0}), "No valid case was judged"));
  EXPECT_TRUE(contains(failures_of(right, {.baseline = "absent.json"}), "absent.json"));
  EXPECT_TRUE(contains(failures_of({.capabilities = "{", .paths = right.paths}), "capabilities"));
  EXPECT_FALSE(passes(right, R"({"opset": "tract", "op": "GlobalMaxPool",
                                 "input": {"dtype": "f32", "shape": [1, 1, 1], "data": [1]}})"));

  const auto refuses_only_invalid = [](const Case& question) -> Answer {
    if (question.attributes.empty() && question.input.rank() > 2) return Unsupported{};
    return Invalid{};
  };
  for (const Check& check : checks_of("Mine", {.paths = {{"", refuses_only_invalid}}}, {300})) {
    if (check.name == "onnx22_GlobalMaxPool") EXPECT_NONFATAL_FAILURE(check.run(), "No valid case");
  }
  const ScopedVariable cases("POOLCHECK_CASES", "many");
  EXPECT_TRUE(contains(failures_of(right), "POOLCHECK_CASES must be a whole number"));
}

TEST(Conformance, ALockThatAnotherThreadHoldsDoesNotHangTheKernel) {
  std::mutex lock;
  std::promise<void> held;
  std::promise<void> finished;
  std::jthread earlier_test;
  // The process that is started again has run no earlier test.
  if (std::getenv("POOLCHECK_GTEST_MESSAGES") == nullptr) {
    earlier_test = std::jthread([&] {
      const std::scoped_lock hold(lock);
      held.set_value();
      finished.get_future().wait();
    });
    held.get_future().wait();
  }
  const std::string text = failures_of(average_with([&](Plan& plan) {
    const std::scoped_lock hold(lock);
    count_overhang(plan);
  }));
  finished.set_value();
  EXPECT_TRUE(contains(text, "onnx/overhang-divisor"));
}

TEST(Conformance, LibtorchIsNeitherLinkedNorLoaded) {
  const auto maps_libtorch = [] {
    std::ostringstream maps;
    maps << std::ifstream("/proc/self/maps").rdbuf();
    return !contains(maps.str(), "libc") || contains(maps.str(), "libtorch");
  };
  const Kernel kernel = average_with([&](Plan&) {
    if (maps_libtorch()) throw InvalidCase("libtorch is in the worker");
  });
  EXPECT_EQ(failures_of(kernel, {.cases = 10}), "");
  EXPECT_FALSE(maps_libtorch());
}

}  // namespace
}  // namespace poolcheck::gtest
