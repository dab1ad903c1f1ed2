#include "poolcheck/targets/plugin/kernel.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/targets/outcome.hpp"

// Kernels in this process, on single cases.
namespace poolcheck {
namespace {

/// Its output is its input.
Case identity_case(ElementType type, bool indices = false) {
  return {{"onnx", 22},
          "MaxPool",
          {{"kernel_shape", Attribute::list({1})}},
          indices,
          Tensor(type, {1, 2, 2}, {0, 1, 2, 3})};
}

void copy_input(const Plan& plan, const void* input, void* output, void* /*indices*/) {
  std::memcpy(output, input, 4 * traits(plan.type).bytes);
}

std::string breakdown_of(const Kernel& kernel, const Case& question) {
  try {
    load_kernel(kernel)->run(question);
  } catch (const BrokenDown& broken) {
    return broken.what();
  }
  return "none";
}

std::string breakdown_of(const CodePath::OnPlan& run, const Case& question) {
  return breakdown_of(Kernel{.paths = {{"", run}}}, question);
}

TEST(Kernel, AnUnwrittenElementIsFoundInEveryTypeWhateverItsRightValue) {
  const auto skips_first = [](const Plan& plan, const void* input, void* output, void*) {
    const std::size_t size = traits(plan.type).bytes;
    std::memcpy(static_cast<char*>(output) + size, static_cast<const char*>(input) + size,
                3 * size);
  };
  using enum ElementType;
  for (const ElementType type : {f64, f32, f16, bf16, i8, u8}) {
    const ElementTraits& limits = traits(type);
    for (const Number value : {limits.lowest, limits.highest, limits.is_float ? kNaN : 0}) {
      Case question = identity_case(type);
      question.input.set(0, value);
      EXPECT_EQ(breakdown_of(skips_first, question),
                "left output[0, 0, 0] unwritten (code path 'planar')");
      EXPECT_EQ(breakdown_of(copy_input, question), "none");
    }
  }
}

TEST(Kernel, IndicesAreWatchedLikeTheOutput) {
  const Case question = identity_case(ElementType::f32, true);
  const auto writing = [](std::ptrdiff_t offset, std::size_t bytes) {
    return [=](const Plan& plan, const void* input, void* output, void* indices) {
      copy_input(plan, input, output, indices);
      std::memset(static_cast<char*>(indices) + offset, 0, bytes);
    };
  };
  EXPECT_TRUE(contains(breakdown_of(writing(0, 16), question),
                       "left indices[0, 1, 0] unwritten, and 1 more of its 4 elements"));
  EXPECT_TRUE(contains(breakdown_of(writing(0, 28), question),
                       "used what an output buffer held before the call: indices[0, 1, 1]"));
  EXPECT_TRUE(contains(breakdown_of(writing(32, 1), question),
                       "wrote past the end of the indices, at byte offset 32 of a 32-byte buffer"));
  EXPECT_TRUE(contains(breakdown_of(writing(-8, 1), question),
                       "wrote before the start of the indices, at byte offset -8"));
}

TEST(Kernel, AnOutputThatIsAddedToOrScaledByZeroDependsOnTheBuffer) {
  for (const float beta : {1.0F, 0.0F}) {
    const auto blends = [=](const Plan&, const void* input, void* output, void*) {
      auto* y = static_cast<float*>(output);
      for (int i = 0; i < 4; ++i) y[i] = (beta * y[i]) + static_cast<const float*>(input)[i];
    };
    EXPECT_TRUE(contains(breakdown_of(blends, identity_case(ElementType::f32)),
                         "used what an output buffer held before the call: output[0, 0, 0]"));
  }
}

TEST(Kernel, AnAnswerThatVariesForOtherReasonsIsLeftToTheJudge) {
  int calls = 0;
  const std::vector<std::function<bool(const void*)>> reasons{
      [](const void* input) { return reinterpret_cast<std::uintptr_t>(input) % 64 == 0; },
      [&](const void*) { return ++calls % 2 == 0; }};
  for (const auto& is_other : reasons) {
    const auto varies = [&](const Plan& plan, const void* input, void* output, void* indices) {
      copy_input(plan, input, output, indices);
      if (is_other(input)) *static_cast<float*>(output) = -0.0F;
    };
    EXPECT_EQ(load_kernel({.paths = {{"", varies}}})->run(identity_case(ElementType::f32)).size(),
              2);
  }
}

TEST(Kernel, AFaultOnAnotherThreadIsNamedAndTheGuardsCloseAgain) {
  const auto delegates = [](const Plan&, const void*, void* output, void*) {
    std::thread([=] { static_cast<volatile float*>(output)[4] = 0; }).join();
  };
  const auto kernel = load_kernel({.paths = {{"", delegates}}});
  for (int round = 0; round < 2; ++round) {
    try {
      kernel->run(identity_case(ElementType::f32));
      ADD_FAILURE();
    } catch (const BrokenDown& broken) {
      EXPECT_TRUE(contains(broken.what(), "wrote past the end of the output, at byte offset 16"));
    }
  }
  struct sigaction left{};
  ::sigaction(SIGSEGV, nullptr, &left);
  EXPECT_EQ(left.sa_handler, SIG_DFL);
}

TEST(Kernel, EachPathGetsEachLayoutAndMayLeaveACaseToTheOthers) {
  const auto declines = [](const Plan&, const void*, void*, void*) { throw UnsupportedCase("no"); };
  const auto on_case = [](const Case& question, CaseBuffers& buffers) {
    const Tensor& input = question.input;
    EXPECT_EQ(input.at(1), buffers.layout() == Layout::planar ? 1 : 2);
    std::memcpy(buffers.output(input.type(), input.shape()), buffers.input(), 16);
  };
  const Case question = identity_case(ElementType::f32);
  const auto replies = load_kernel({.capabilities = R"({"layouts": ["planar", "channels-last"]})",
                                    .paths = {{"a", copy_input}, {"b", declines}, {"c", on_case}}})
                           ->run(question);
  const Reply all{{"a planar", "c planar", "a channels-last", "c channels-last"},
                  Outputs{question.input}};
  EXPECT_EQ(replies, std::vector{all});
  EXPECT_EQ(load_kernel({.paths = {{"b", declines}}})->run(question).at(0).answer,
            Answer(Unsupported{"no"}));
}

TEST(Kernel, InvalidCasesReachOnlyAFunctionOfTheCase) {
  Case invalid = identity_case(ElementType::f32);
  invalid.attributes["strides"] = Attribute::list({0});
  const auto on_plan =
      load_kernel({.paths = {{"", [](const Plan&, const void*, void*, void*) { ADD_FAILURE(); }}}});
  EXPECT_TRUE(std::holds_alternative<Invalid>(on_plan->run(invalid).at(0).answer));
  EXPECT_FALSE(parse_capabilities(on_plan->capabilities(), "").takes_invalid_cases);

  const auto on_case = load_kernel({.paths = {{"", [](const Case&) { return Invalid{"mine"}; }}}});
  EXPECT_EQ(on_case->run(invalid).at(0).answer, Answer(Invalid{"mine"}));
  EXPECT_TRUE(parse_capabilities(on_case->capabilities(), "").takes_invalid_cases);
}

TEST(Kernel, AnUndeclaredCaseNeverReachesIt) {
  const auto kernel =
      load_kernel({.capabilities = R"({"supports": [{"spatial_rank": 2}]})",
                   .paths = {{"", [](const Plan&, const void*, void*, void*) { ADD_FAILURE(); }}}});
  const Answer answer = kernel->run(identity_case(ElementType::f32)).at(0).answer;
  EXPECT_TRUE(std::holds_alternative<Unsupported>(answer));
}

/// A sanitizer would stop this before the fault that is under test.
__attribute__((no_sanitize("null"))) void store_blindly(void* memory) {
  *static_cast<volatile float*>(memory) = 0;
}

TEST(Kernel, AskingForOutputsWronglyIsNamedEvenIfTheNullIsUsed) {
  const auto asking_for = [](const std::vector<Shape>& shapes) {
    const auto asks = [&](const Case&, CaseBuffers& buffers) {
      for (const Shape& shape : shapes) store_blindly(buffers.output(ElementType::f32, shape));
    };
    return breakdown_of(Kernel{.paths = {{"", asks}}}, identity_case(ElementType::f32));
  };
  EXPECT_TRUE(contains(asking_for({}), "returned without asking for an output"));
  EXPECT_TRUE(contains(asking_for({{1, -2}}), "in the shape [1, -2], which no tensor has"));
  EXPECT_TRUE(contains(asking_for({{1 << 30, 4}}), "far too large"));
  EXPECT_TRUE(contains(asking_for({{1}, {1}}), "already had that buffer"));
}

TEST(Kernel, AWrongDescriptionIsRefused) {
  const auto error_of = [](const Kernel& kernel) {
    return input_error_of([&] { load_kernel(kernel); });
  };
  const CodePath path{"a", copy_input};
  EXPECT_TRUE(contains(error_of({}), "no code path"));
  EXPECT_TRUE(contains(error_of({.paths = {path, path}}), "two code paths have the name 'a'"));
  EXPECT_TRUE(contains(error_of({.paths = {{"a", CodePath::OnPlan()}}}), "'a' has no function"));
  EXPECT_TRUE(contains(error_of({.paths = {path}, .alignment = 24}), "a power of two"));
  EXPECT_TRUE(contains(error_of({.paths = {path}, .readable_past_end = SIZE_MAX}), "at most"));
  EXPECT_TRUE(contains(error_of({.capabilities = R"({"layout": 1})", .paths = {path}}), "layouts"));
  EXPECT_TRUE(contains(error_of({.capabilities = R"({"layouts": ["planar", "channels-last"]})",
                                 .paths = {{"", [](const Case&) { return Invalid{}; }}}}),
                       "cannot tell two layouts apart"));
}

}  // namespace
}  // namespace poolcheck
