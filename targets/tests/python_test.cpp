#include <gtest/gtest.h>

#include "poolcheck/targets/registry.hpp"
#include "poolcheck/targets/tests/outcomes.hpp"

namespace poolcheck {
namespace {

class Python : public testing::Test {
 protected:
  /// Loads a function `f` with this body, or says why the test must be skipped.
  std::optional<std::string> start(const std::string& body, const std::string& top = "") {
    std::string error = load_error(
        "import numpy as np, poolcheck\n" + top + "\ndef f(x, case):\n  " + body + "\n", "f");
    if (error.find("cannot import numpy") != std::string::npos) return error;
    if (error != "no error") throw std::runtime_error(error);
    targets[0]->mute();
    worker.emplace(*targets[0], kAmple);
    return std::nullopt;
  }

  std::string load_error(const std::string& source, const std::string& function) {
    const std::string file = folder.write("a b:c/it's.py", source);
    return input_error_of([&] { targets = start_targets({"python:" + file + ":" + function}); });
  }

  ScratchFolder folder;
  Targets targets;
  std::optional<Worker> worker;
};

TEST_F(Python, CarriesEveryTypeAndKeepsPrintsApart) {
  folder.write("a b:c/sibling.py", "print('imported')\nNAME = '4.5'");
  if (const auto why = start("print('{}'); os.write(1, b'x'); x += 0; return x",
                             "import os, sibling\nVERSION = sibling.NAME\n"
                             "CAPABILITIES = {'gate_cases': 77}"))
    GTEST_SKIP() << *why;
  EXPECT_EQ(targets[0]->version(), "4.5");
  EXPECT_EQ(targets[0]->gate_cases(), 77);
  for (const ElementType type : kElementTypes) {
    // 10 is also the byte that ends a line.
    for (const Number value : {Number{10}, traits(type).highest}) {
      const Case question = maximum_of(value, type);
      const Answer answer = answer_in(worker->run(question));
      if (answer == Answer(Unsupported{"bf16 needs the Python package ml_dtypes"})) continue;
      EXPECT_EQ(answer, Answer(Outputs{question.input})) << name(type);
    }
  }
  for (const Shape& shape : {Shape{}, Shape{0, 3}, Shape{1, 1, 300'000}}) {
    const Case question = make_case("onnx:22", "GlobalMaxPool", "", shape, {});
    EXPECT_TRUE(answer_in(worker->run(question)) == Answer(Outputs{question.input}));
  }
}

TEST_F(Python, DescribesTheCase) {
  if (const auto why = start(
          "raise poolcheck.Invalid(str((case.opset, case.version, case.op, case.attributes, "
          "case.indices, case.dtype, case.layout, case.path, case.plan and "
          "[list(case.plan.axes[0].real_taps(o)) for o in range(case.plan.output_shape[2])])))"))
    GTEST_SKIP() << *why;
  const Case valid = with_indices(
      make_case("onnx:19", "MaxPool", R"("kernel_shape": [2], "dilations": [2], "pads": [1, 1])",
                {1, 1, 3}, {}));
  EXPECT_EQ(std::get<Invalid>(answer_in(worker->run(valid, "fast"))).why,
            "('onnx', 19, 'MaxPool', {'dilations': [2], 'kernel_shape': [2], 'pads': [1, 1]}, "
            "True, 'f32', 'planar', 'fast', [[1], [0, 2], [1]])");
  EXPECT_EQ(
      std::get<Invalid>(answer_in(worker->run(make_case("torch", "max_pool1d", "", {1}, {})))).why,
      "('torch', 0, 'max_pool1d', {}, False, 'f32', 'planar', None, None)");
}

TEST_F(Python, TurnsEachKindOfResultIntoAnOutcome) {
  if (const auto why =
          start("return eval(case.attributes['do'])", "import os\ndef throw(error): raise error"))
    GTEST_SKIP() << *why;
  const auto run = [&](const std::string& expression) {
    Case question = with_indices(maximum_of(3));
    question.attributes["do"] = Attribute::scalar(expression);
    return worker->run(question);
  };
  const Tensor three = maximum_of(3).input;
  EXPECT_EQ(answer_in(run("x.astype('>f4'), np.zeros(1, np.int32)")),
            Answer(Outputs{three, Tensor(ElementType::i32, {1})}));
  EXPECT_EQ(answer_in(run("throw(poolcheck.Unsupported('no'))")), Answer(Unsupported{"no"}));
  EXPECT_TRUE(std::holds_alternative<Unsupported>(answer_in(run("throw(NotImplementedError)"))));
  EXPECT_EQ(answer_in(run("throw(KeyError(1))")), Answer(Invalid{"KeyError: 1 (it's.py:3)"}));
  EXPECT_EQ(replies_in(run("{'a': x, 'b': ValueError('v'), 'c': x}")),
            (std::vector<Reply>{{{"a", "c"}, Outputs{three}}, {{"b"}, Invalid{"ValueError: v"}}}));
  EXPECT_EQ(
      replies_in(run("x.astype(np.int16)")),
      (std::vector<Reply>{{{"(returned int16)"}, Outputs{maximum_of(3, ElementType::f64).input}}}));
  EXPECT_TRUE(broke(run("x.tolist()"), Breakdown::Kind::protocol, "returned list"));
  EXPECT_TRUE(broke(run("os.abort()"), Breakdown::Kind::crash, "it's.py\", line 5 in f"));
}

TEST_F(Python, SaysWhatIsWrongWithTheFile) {
  const std::string error = load_error("def pool(x, case): pass", "poll");
  if (error.find("cannot import numpy") != std::string::npos) GTEST_SKIP() << error;
  EXPECT_TRUE(contains(error, "has no function 'poll'; it defines: pool"));
  EXPECT_TRUE(contains(load_error("\nimport absent_module", "f"), "'absent_module' (it's.py:2)"));
  EXPECT_TRUE(contains(load_error("CAPABILITIES = {1}\nf = print", "f"), "CAPABILITIES is not"));
}

TEST_F(Python, SaysWhatIsMissing) {
  EXPECT_TRUE(contains(input_error_of([] { start_targets({"python:absent.py:f"}); }),
                       "there is no file 'absent.py'"));
  EXPECT_TRUE(contains(input_error_of([] { start_targets({"python:pool.py"}); }), "FILE:FUNCTION"));
  {
    const ScopedVariable hidden("PYTHONPATH",
                                folder.write("hidden/numpy.py", "raise ImportError").parent_path());
    EXPECT_TRUE(contains(load_error("", "f"), "cannot import numpy"));
  }
  const ScopedVariable interpreter("POOLCHECK_PYTHON", "/no/python");
  EXPECT_TRUE(contains(load_error("", "f"), "cannot run '/no/python'"));
}

}  // namespace
}  // namespace poolcheck
