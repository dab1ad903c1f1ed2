#pragma once

#include <string>

#include "poolcheck/formats/case_json.hpp"

namespace poolcheck {

/// A case for a test. `attributes` is the inside of a JSON object.
inline Case make_case(const std::string& opset, const std::string& op,
                      const std::string& attributes, Shape shape, const std::vector<Number>& values,
                      ElementType type = ElementType::f32) {
  Case question =
      parse_case(R"({"opset": ")" + opset + R"(", "op": ")" + op + R"(", "attributes": {)" +
                 attributes + R"(}, "input": {"dtype": "f32", "shape": [0], "data": []}})");
  question.input =
      values.empty() ? Tensor(type, std::move(shape)) : Tensor(type, std::move(shape), values);
  return question;
}

inline Case with_indices(Case question) {
  question.indices = true;
  return question;
}

}  // namespace poolcheck
