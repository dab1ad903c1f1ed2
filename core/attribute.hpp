#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace poolcheck {

/// std::monostate is JSON's null and Python's None.
using Scalar = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

/// A value as the case spells it, right or wrong: only its opset knows what it should be.
struct Attribute {
  std::vector<Scalar> items;  ///< Exactly one unless `is_list`.
  bool is_list = false;

  static Attribute scalar(Scalar value);
  static Attribute list(const std::vector<std::int64_t>& values);

  bool operator==(const Attribute&) const = default;
};

using Attributes = std::map<std::string, Attribute, std::less<>>;

/// An integer, or a real number without a fraction, as JSON does not tell them apart.
std::optional<std::int64_t> as_integer(const Scalar& value);

/// A number, or one of the strings "inf", "-inf" and "nan".
std::optional<double> as_real(const Scalar& value);

/// true, false, 1 or 0.
std::optional<bool> as_flag(const Scalar& value);

}  // namespace poolcheck
