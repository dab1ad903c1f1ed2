#include "poolcheck/core/attribute.hpp"

#include <cmath>
#include <utility>

namespace poolcheck {

Attribute Attribute::scalar(Scalar value) {
  Attribute attribute;
  attribute.items.push_back(std::move(value));
  return attribute;
}

Attribute Attribute::list(const std::vector<std::int64_t>& values) {
  return {{values.begin(), values.end()}, true};
}

std::optional<std::int64_t> as_integer(const Scalar& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  const auto* real = std::get_if<double>(&value);
  if (real != nullptr && std::abs(*real) < 0x1p63 && std::trunc(*real) == *real) {
    return static_cast<std::int64_t>(*real);
  }
  return std::nullopt;
}

std::optional<double> as_real(const Scalar& value) {
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (*text == "inf") return HUGE_VAL;
    if (*text == "-inf") return -HUGE_VAL;
    if (*text == "nan") return NAN;
  }
  return std::nullopt;
}

std::optional<bool> as_flag(const Scalar& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  const auto integer = as_integer(value);
  if (integer == 0 || integer == 1) return integer == 1;
  return std::nullopt;
}

}  // namespace poolcheck
