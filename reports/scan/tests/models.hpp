#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>
#include <onnx/onnx_pb.h>

#include <sstream>
#include <string>
#include <vector>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/reports/scan/layers.hpp"
#include "poolcheck/suites/scan/scan.hpp"

// Small models, written in Protobuf's text format and in XML.
namespace poolcheck {

inline std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

/// `sizes` are numbers or symbols, with spaces between.
inline std::string typed(const char* field, const char* name, const std::string& sizes,
                         int type = onnx::TensorProto::FLOAT) {
  std::string dims;
  for (const std::string& size : words_of(sizes)) {
    const bool is_number = size.find_first_not_of("-0123456789") == std::string::npos;
    dims += is_number ? "dim { dim_value: " + size + " }" : "dim { dim_param: '" + size + "' }";
  }
  return fmt::format(
      "{} {{ name: '{}' type {{ tensor_type {{ elem_type: {} shape {{ {} }} }} }} }}", field, name,
      type, dims);
}

inline std::string input_x(const std::string& sizes) { return typed("input", "x", sizes); }

inline std::string ints(const char* name, const std::string& values) {
  return fmt::format("attribute {{ name: '{}' type: INTS ints: [{}] }}", name, values);
}

inline std::string one_int(const char* name, int value) {
  return fmt::format("attribute {{ name: '{}' type: INT i: {} }}", name, value);
}

inline std::string subgraph(const char* name, const std::string& graph) {
  return fmt::format("attribute {{ name: '{}' type: GRAPH g {{ {} }} }}", name, graph);
}

inline std::string int_list(const char* name, const std::string& values) {
  return fmt::format("initializer {{ name: '{}' data_type: 7 dims: {} int64_data: [{}] }}", name,
                     words_of(values).size(), values);
}

/// It has no name, so it goes by that of its first output.
inline std::string node(const std::string& op, const std::string& inputs,
                        const std::string& outputs, const std::string& rest = "") {
  std::string text = "node { op_type: '" + op + "' ";
  for (const std::string& input : words_of(inputs)) text += "input: '" + input + "' ";
  for (const std::string& output : words_of(outputs)) text += "output: '" + output + "' ";
  return text + rest + " }";
}

inline const std::string kHalving = ints("kernel_shape", "2, 2") + ints("strides", "2, 2");

inline std::string onnx_bytes(const std::string& graph, int opset = 17,
                              const std::string& rest = "") {
  onnx::ModelProto model;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
      fmt::format("ir_version: 8 opset_import {{ version: {} }} graph {{ {} }} {}", opset, graph,
                  rest),
      &model));
  return model.SerializeAsString();
}

class ScanTest : public testing::Test {
 protected:
  Result scan(const std::string& content, const std::vector<std::string>& input_shapes = {},
              const std::optional<Opset>& to = std::nullopt) const {
    ScanRequest request{folder_.write("model.xml", content), {}, to};
    for (const std::string& text : input_shapes)
      request.input_shapes.push_back(parse_input_shape(text));
    return scan_model(request);
  }

  std::string error_of(const std::string& content,
                       const std::vector<std::string>& input_shapes = {}) const {
    return input_error_of([&] { scan(content, input_shapes); });
  }

  /// "pool [1, 1, 4, 4] ok; ..."
  static std::string listing(const Result& result) {
    std::vector<std::string> lines;
    lines.reserve(result.layers.size());
    for (const Layer& layer : result.layers)
      lines.push_back(
          fmt::format("{} {} {}", layer.title(), shape_text(layer.node.input), layer.status()));
    return fmt::to_string(fmt::join(lines, "; "));
  }

  static std::string last_text(const Result& result) {
    return result.layers.empty() ? "no layer" : reports::layer_text(result.layers.back());
  }

  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

}  // namespace poolcheck
