#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "poolcheck/targets/python_runtimes/tests/python_test.hpp"

// These test the adapters, on cases that the runtimes get right, so that they outlast the faults.
namespace poolcheck {
namespace {

using nlohmann::json;

class PythonRuntimes : public PythonTest {
 protected:
  /// Replays cases that between them need every attribute to arrive, and returns the target's
  /// summary.
  json replay_without_failure(const std::string& target, const std::vector<json>& cases) const {
    const json results = replay(target, cases);
    EXPECT_EQ(results["summary"]["passed"], cases.size()) << printed();
    EXPECT_EQ(results["findings"], json::array());
    EXPECT_EQ(results["targets"][0]["accepted_invalid"], 0);
    return results["targets"][0];
  }

  std::string version_of(const std::string& package) const {
    shell(R"sh("$PYTHON" -c 'import importlib.metadata as m; print(m.version(")sh" + package +
          R"sh("), end="")')sh");
    return printed();
  }
};

json typed(json question, const char* dtype) {
  question["input"]["dtype"] = dtype;
  return question;
}

std::vector<json> onnx_cases() {
  const std::vector<double> row{3, 1, 4, 1, 5, 9};
  const auto pool = [&](const char* opset, const char* op, const char* attributes) {
    return row_case(opset, op, json::parse(attributes), row);
  };
  return {
      pool("onnx:22", "MaxPool", R"({"kernel_shape": [2], "dilations": [2], "pads": [1, 0]})"),
      typed(pool("onnx:12", "MaxPool", R"({"kernel_shape": [3], "strides": [2], "ceil_mode": 1})"),
            "u8"),
      typed(pool("onnx:7", "AveragePool",
                 R"({"kernel_shape": [2], "auto_pad": "SAME_LOWER", "count_include_pad": 1})"),
            "f16"),
      pool("onnx:19", "AveragePool", R"({"kernel_shape": [2.0], "strides": null})"),
      typed(pool("onnx:1", "GlobalAveragePool", "{}"), "f64"),
      pool("onnx:22", "MaxPool", "{}")};
}

json indices_case() {
  return row_case("onnx:22", "MaxPool", R"({"kernel_shape": [2], "strides": [2]})"_json,
                  {1, 2, 4, 3}, true, 2);
}

TEST_F(PythonRuntimes, OnnxReference) {
  if (!has_package("onnx")) GTEST_SKIP() << "$POOLCHECK_PYTHON or python3 has no onnx";
  std::vector<json> cases = onnx_cases();
  cases.push_back(indices_case());
  cases.push_back(typed(row_case("onnx:22", "GlobalMaxPool", json::object(), {1, 2}), "bf16"));
  cases.push_back(row_case("onnx:1", "LpPool", R"({"kernel_shape": [2], "p": 1.5})"_json, {3, 4}));
  const json target = replay_without_failure("onnx-reference", cases);
  EXPECT_EQ(target["version"], version_of("onnx"));
}

TEST_F(PythonRuntimes, TractAnswersOnEachPath) {
  if (!has_package("tract") || !has_package("onnx"))
    GTEST_SKIP() << "$POOLCHECK_PYTHON or python3 lacks tract or onnx";
  const json target = replay_without_failure("tract", onnx_cases());
  EXPECT_EQ(target["version"], version_of("tract"));
  for (const char* path : {"concrete", "symbolic", "bound"})
    EXPECT_EQ(target["paths"].value(path, 0), onnx_cases().size()) << path;
  EXPECT_EQ(answers("tract", {indices_case()}).at(0)["indices"]["data"], json({1, 2}));
}

TEST_F(PythonRuntimes, Mindspore) {
  if (!has_package("mindspore")) GTEST_SKIP() << "$POOLCHECK_PYTHON or python3 has no mindspore";
  const auto pool = [](const char* op, const char* attributes) {
    json question = row_case("mindspore", op, json::parse(attributes), {3, 1, 4, 1, 5, 9});
    question["input"]["shape"] = {1, 1, 2, 3};
    return question;
  };
  const json target = replay_without_failure(
      "mindspore",
      {pool("AvgPool", R"({"kernel_size": [1, 2], "strides": [1, 1, 1, 2], "pad_mode": "SAME"})"),
       typed(pool("MaxPool", R"({"kernel_size": [1, 1, 2, 1], "format": "NCHW"})"), "f16"),
       pool("MaxPool", R"({"kernel_size": 2, "pad": [1, 0, 0, 1], "round_mode": "CEIL"})"),
       pool("AvgPool", R"({"kernel_size": [3, 1]})")});
  EXPECT_EQ(target["version"], version_of("mindspore"));
}

TEST_F(PythonRuntimes, TheArgumentNamesTheInterpreter) {
  for (const std::string name : {"onnx-reference", "tract", "mindspore"}) {
    EXPECT_EQ(shell("\"$POOLCHECK\" check --target " + name + ":./no-such-python"), 2);
    EXPECT_TRUE(contains(printed(), "no-such-python"));
  }
}

}  // namespace
}  // namespace poolcheck
