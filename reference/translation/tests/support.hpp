#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <utility>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/translation/translation.hpp"

namespace poolcheck::translation {

/// `attributes` is the inside of a JSON object.
inline Header layer(const std::string& opset, const std::string& op, const std::string& attributes,
                    Shape shape, bool indices = false, ElementType type = ElementType::f32) {
  const Case parsed =
      parse_case(R"({"opset": ")" + opset + R"(", "op": ")" + op + R"(", "attributes": {)" +
                 attributes + R"(}, "input": {"dtype": "f32", "shape": [0], "data": []}})");
  return {parsed.opset, op, parsed.attributes, indices, type, std::move(shape)};
}

inline Answer principal(const Case& question) { return Expectation(question).principal(); }

/// Whole numbers of both signs, whose sums are exact. With `has_extremes` many are the value that a
/// maximum is padded with, and some are NaN.
inline Tensor random_data(ElementType type, const Shape& shape, std::mt19937& random,
                          bool has_extremes = false) {
  Tensor data(type, shape);
  const ElementTraits& kind = traits(type);
  for (std::int64_t i = 0; i < data.size(); ++i) {
    const auto draw = static_cast<int>(random() % 200);
    Number value = kind.lowest < 0 ? draw - 100 : draw;
    if (has_extremes && draw % 3 != 0) value = kind.is_float ? -kInfinity : kind.lowest;
    if (has_extremes && draw % 40 == 0 && kind.is_float) value = kNaN;
    data.set(i, value);
  }
  return data;
}

/// Both are outputs, with values no more than so many roundings apart.
inline bool agree(const Answer& first, const Answer& second, Number roundings = 0) {
  const auto* one = std::get_if<Outputs>(&first);
  const auto* other = std::get_if<Outputs>(&second);
  if (one == nullptr || other == nullptr) return false;
  const ElementTraits& type = traits(one->output.type());
  const auto is_near = [&](Number a, Number b) {
    const Number slack = roundings * ((type.unit_roundoff * std::abs(a)) + type.smallest_subnormal);
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           (std::isfinite(a) && std::abs(a - b) <= slack);
  };
  return one->output.type() == other->output.type() &&
         one->output.shape() == other->output.shape() && one->indices == other->indices &&
         std::ranges::equal(one->output.values(), other->output.values(), is_near);
}

/// Whether the reference answers the two alike on data, which needs no comparison of plans.
inline bool agree_on_data(const Header& first, const Header& second, const Shape& shape,
                          std::mt19937& random) {
  for (int trial = 0; trial < 4; ++trial) {
    const Tensor input = random_data(first.type, shape, random);
    if (!agree(principal(case_of(first, input)), principal(case_of(second, input)))) return false;
  }
  return true;
}

}  // namespace poolcheck::translation
