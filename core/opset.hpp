#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace poolcheck {

/// A family and version of semantics: "onnx:19", "torch".
struct Opset {
  std::string family;
  int version = 0;  ///< 0 where none is given.

  auto operator<=>(const Opset&) const = default;
};

std::string to_string(const Opset& opset);

/// Checks the syntax only, and throws InputError. The reference knows which opsets exist.
Opset parse_opset(std::string_view text);

}  // namespace poolcheck
