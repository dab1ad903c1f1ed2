#include "poolcheck/targets/native_runtimes/model_runtime.hpp"

#include <gtest/gtest.h>

#include "poolcheck/formats/tests/make_case.hpp"

namespace poolcheck::native {
namespace {

/// Gives back its input, and fails on a negative one.
class EchoModel final : public CompiledModel {
 public:
  explicit EchoModel(bool has_indices) : has_indices_(has_indices) {}

  Outputs run(const Tensor& input) override {
    if (input.at(0) < 0) throw RuntimeRefusal("negative");
    return {input, has_indices_ ? std::optional(input) : std::nullopt};
  }

 private:
  bool has_indices_;
};

class EchoRuntime final : public ModelRuntime {
 public:
  EchoRuntime()
      : ModelRuntime({"onnx"}, {{"static"},
                                {"dynamic", ModelShapes::dynamic},
                                {.name = "with-indices", .adds_indices = true}}) {}

  std::string version() const override { return "1"; }

  int compilations = 0;

 private:
  std::unique_ptr<CompiledModel> compile(const Case& question, const CodePath& /*path*/) override {
    ++compilations;
    if (question.op == "LpPool") throw RuntimeRefusal("no kernel", true);
    return std::make_unique<EchoModel>(question.indices);
  }
};

Case echo_case(Number value, const std::string& opset = "onnx:22",
               const std::string& op = "MaxPool") {
  return make_case(opset, op, R"("kernel_shape": [1])", {1, 1, 1}, {value});
}

TEST(ModelRuntime, AddsIndicesOnlyWhereTheyExistAndAreNotAskedFor) {
  EchoRuntime runtime;
  const Case question = echo_case(1);
  const std::vector<Reply> expected{
      {{"static", "dynamic", "with-indices"}, Outputs{question.input}}};
  EXPECT_EQ(runtime.run(question), expected);
  for (const Case& other :
       {with_indices(question), echo_case(1, "onnx:7"), echo_case(1, "onnx:22", "AveragePool")})
    EXPECT_EQ(runtime.run(other).at(0).paths, (std::vector<std::string>{"static", "dynamic"}));
}

TEST(ModelRuntime, CompilesOnlyThePathAskedFor) {
  EchoRuntime runtime;
  EXPECT_EQ(runtime.run_path(echo_case(1), "dynamic").at(0).paths.at(0), "dynamic");
  EXPECT_EQ(runtime.compilations, 1);
  EXPECT_EQ(runtime.run_path(echo_case(1, "onnx:7"), "with-indices").at(0).paths.size(), 2U);
}

TEST(ModelRuntime, ReusesAModelForOtherValuesOnly) {
  EchoRuntime runtime;
  runtime.run_path(echo_case(1), "dynamic");
  EXPECT_EQ(runtime.run_path(echo_case(2), "dynamic").at(0).answer,
            Answer(Outputs{echo_case(2).input}));
  EXPECT_EQ(runtime.compilations, 1);

  std::vector<Case> others(5, echo_case(1));
  others[0].opset.version = 12;
  others[1].attributes.clear();
  others[2].indices = true;
  others[3].input = Tensor(ElementType::f16, {1, 1, 1});
  others[4].input = Tensor(ElementType::f32, {1, 1, 2});
  for (const Case& other : others) runtime.run_path(other, "dynamic");
  EXPECT_EQ(runtime.compilations, 6);
}

TEST(ModelRuntime, KeepsOnlyRecentModels) {
  EchoRuntime runtime;
  Case question = echo_case(1);
  for (std::int64_t size = 1; size <= 100; ++size) {
    question.input = Tensor(ElementType::f32, {1, 1, size});
    runtime.run_path(question, "static");
  }
  runtime.run_path(question, "static");
  EXPECT_EQ(runtime.compilations, 100);
  runtime.run_path(echo_case(1), "static");
  EXPECT_EQ(runtime.compilations, 101);
}

TEST(ModelRuntime, DropsAModelThatHasFailed) {
  EchoRuntime runtime;
  EXPECT_EQ(runtime.run_path(echo_case(-1), "static").at(0).answer, Answer(Invalid{"negative"}));
  runtime.run_path(echo_case(1), "static");
  EXPECT_EQ(runtime.compilations, 2);
}

TEST(ModelRuntime, TellsWhatIsMissingFromWhatIsInvalid) {
  EchoRuntime runtime;
  EXPECT_EQ(runtime.run(echo_case(1, "onnx:22", "LpPool")).at(0).answer,
            Answer(Unsupported{"no kernel"}));
  EXPECT_EQ(runtime.run_path(echo_case(1, "openvino:8"), "static").at(0).answer,
            Answer(Unsupported{"it runs only onnx cases"}));
}

}  // namespace
}  // namespace poolcheck::native
