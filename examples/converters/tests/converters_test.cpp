#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "poolcheck/targets/python_runtimes/tests/python_test.hpp"

namespace poolcheck {
namespace {

using nlohmann::json;

class Converters : public PythonTest {
 protected:
  void SetUp() override {
    if (!has_package("numpy")) GTEST_SKIP() << "$POOLCHECK_PYTHON or python3 has no numpy";
    ::setenv("CONVERTERS", POOLCHECK_CONVERTERS, 1);
    ::setenv("PYTHONDONTWRITEBYTECODE", "1", 1);
  }

  static std::string target(const std::string& converter, const std::string& function) {
    return "\"python:$CONVERTERS/" + converter + ".py:" + function + "\"";
  }
};

TEST_F(Converters, TheRepairedOnesHaveNoFinding) {
  // --strict, since one of OTX's faults shows only there.
  for (const std::string& arguments :
       {target("otx", "repaired") + " --strict", target("ngraph", "repaired")}) {
    const json results = check("--cases 400 --target " + arguments);
    EXPECT_EQ(results["findings"], json::array()) << arguments;
    EXPECT_GT(results["summary"]["passed"], 300) << arguments;
  }
}

struct Example {
  json question;
  const char* tensor;  ///< "output" or "indices"
  json data;           ///< Null if the answer lacks that tensor.
};

void expect_data(const std::vector<Example>& examples, std::vector<json> answers) {
  ASSERT_EQ(answers.size(), examples.size());
  for (std::size_t i = 0; i < examples.size(); ++i)
    EXPECT_EQ(answers[i][examples[i].tensor]["data"], examples[i].data) << examples[i].question;
}

std::vector<json> questions_of(const std::vector<Example>& examples) {
  std::vector<json> questions(examples.size());
  std::ranges::transform(examples, questions.begin(), &Example::question);
  return questions;
}

TEST_F(Converters, OtxGivesItsKnownWrongAnswers) {
  const auto pool = [](const char* op, const char* changes, const std::vector<double>& data,
                       bool indices = false, int channels = 1) {
    json attributes = R"({"kernel": [2], "strides": [1], "pads_begin": [0], "pads_end": [0]})"_json;
    attributes.update(json::parse(changes));
    return row_case("openvino:8", op, attributes, data, indices, channels);
  };
  const std::vector<Example> examples{
      {pool("MaxPool", R"({"pads_begin": [1]})", {-1, -2}), "output", {0, -1}},
      {pool("AvgPool", R"({"pads_begin": [1], "exclude-pad": true})", {2, 4}), "output", {1, 3}},
      {pool("MaxPool", R"({"pads_begin": [1]})", {1, 2}, true), "indices", {1, 2}},
      {pool("MaxPool", "{}", {1, 2, 3, 4}, true, 2), "indices", {1, 1}},
      {pool("MaxPool", R"({"dilations": [2], "auto_pad": "same_upper"})", {1, 2, 3, 4}),
       "output",
       {3, 4, 3}},
      {pool("MaxPool", R"({"kernel": [1], "strides": [3], "rounding_type": "ceil"})", {1, 2}),
       "output", json::array({1})},
      {pool("AvgPool",
            R"({"kernel": [3], "strides": [2], "pads_begin": [1], "pads_end": [1],
                "rounding_type": "ceil", "exclude-pad": false})",
            {1, 2, 3, 4}),
       "output",
       {1, 3, 2}},
      {pool("MaxPool", R"({"auto_pad": "same_lower"})", {1, 2, 3}), "output", nullptr}};
  expect_data(examples, answers(target("otx", "original"), questions_of(examples)));
}

TEST_F(Converters, NgraphGivesItsKnownWrongAnswers) {
  const auto pool = [](const char* attributes, const std::vector<double>& data,
                       bool indices = false) {
    return row_case("onnx:11", "MaxPool", json::parse(attributes), data, indices);
  };
  const std::vector<Example> examples{
      {pool(R"({"kernel_shape": [2], "strides": [2], "ceil_mode": 1})", {1, 2, 3, 4, 5}),
       "output",
       {2, 4}},
      {pool(R"({"kernel_shape": [2], "dilations": [2]})", {1, 2, 3, 4}), "output", {2, 3, 4}},
      {pool(R"({"kernel_shape": [2]})", {1, 2}, true), "indices", nullptr}};
  expect_data(examples, answers(target("ngraph", "original"), questions_of(examples)));
}

/// What generated cases must show of a converter that makes one mistake only.
struct Fault {
  const char* name;
  const char* converter;
  const char* mistake;
  const char* options;
  const char* kind;
  const char* rule;
  const char* trigger;  ///< A part of the shrunk case's JSON.
};

std::ostream& operator<<(std::ostream& out, const Fault& fault) { return out << fault.name; }

class ConverterFaults : public Converters, public testing::WithParamInterface<Fault> {};

TEST_P(ConverterFaults, AreFoundByGeneratedCases) {
  const Fault& fault = GetParam();
  const json findings =
      check("--dtype f32 --cases 150 --target " + target(fault.converter, fault.mistake) + " " +
            fault.options)["findings"];
  EXPECT_TRUE(std::ranges::any_of(findings, [&](const json& finding) {
    return finding["kind"] == fault.kind && finding["rule"] == fault.rule &&
           contains(finding["case"].dump(), fault.trigger);
  })) << printed();
}

// clang-format off
const std::vector<Fault> kFaults{
  {"ZeroPaddingWinsAMaximum", "otx", "pads_maximum_with_zeros", "--op MaxPool --opset openvino:8",
   "value", "openvino/padding", "MaxPool"},
  {"ExcludePadHasNoEffect", "otx", "ignores_exclude_pad", "--op AvgPool --opset openvino:1",
   "value", "openvino/divisor", "AvgPool"},
  {"IndicesCountThePadding", "otx", "indices_count_padding", "--op MaxPool --opset openvino:8",
   "index", "openvino/index", R"("indices":true)"},
  {"IndicesArePerPlane", "otx", "indices_per_plane", "--op MaxPool --opset openvino:8",
   "index", "openvino/index", R"("indices":true)"},
  {"SamePaddingIgnoresDilation", "otx", "same_ignores_dilation", "--op MaxPool --opset openvino:8",
   "shape", "openvino/same-padding", "dilations"},
  {"CeilDropsALateWindow", "otx", "uses_ceil_mode", "--op MaxPool --opset openvino:8",
   "shape", "openvino/ceil", R"("rounding_type":"ceil")"},
  {"OverhangDivisorDiffers", "otx", "uses_ceil_mode", "--op AvgPool --opset openvino:1 --strict",
   "value", "openvino/overhang-divisor", R"("exclude-pad":false)"},
  {"SameLowerIsRefused", "otx", "misspells_same_lower", "--op AvgPool --opset openvino:1",
   "refusal", "openvino/valid-case", "same_lower"},
  {"AxisIsRefused", "otx", "rejects_axis", "--op MaxPool --opset openvino:8",
   "refusal", "openvino/valid-case", R"("axis")"},
  {"CeilTorchIsRefused", "otx", "rejects_ceil_torch", "--op MaxPool --opset openvino:14",
   "refusal", "openvino/valid-case", "ceil_torch"},
  {"IndexTypeIsIgnored", "otx", "ignores_index_type", "--op MaxPool --opset openvino:8",
   "type", "openvino/index", R"("index_element_type":"i32")"},
  {"CeilModeIsDropped", "ngraph", "drops_ceil_mode", "--op MaxPool --opset onnx:11",
   "shape", "onnx/ceil-mode", R"("ceil_mode":1)"},
  {"DilationsAreDropped", "ngraph", "drops_dilations", "--op MaxPool --opset onnx:11",
   "shape", "onnx/dilation", "dilations"},
  {"IndicesAreMissing", "ngraph", "has_one_output", "--op MaxPool --opset onnx:11",
   "shape", "onnx/outputs", R"("indices":true)"},
  {"StorageOrderIsDropped", "ngraph", "drops_storage_order", "--op MaxPool --opset onnx:11",
   "index", "onnx/storage-order", R"("storage_order":1)"}};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Each, ConverterFaults, testing::ValuesIn(kFaults),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace poolcheck
