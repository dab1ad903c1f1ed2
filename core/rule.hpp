#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace poolcheck {

enum class Standing {
  stated,   ///< The text decides.
  settled,  ///< The text is silent or misprinted, and the opset owner's tests or runtime decide.
  open      ///< Several readings are defensible.
};

constexpr std::string_view name(Standing standing) {
  if (standing == Standing::stated) return "stated";
  return standing == Standing::settled ? "settled" : "open";
}

/// One named statement of an opset.
struct Rule {
  std::string id;  ///< "onnx/late-window"
  Standing standing = Standing::stated;
  std::string statement;
  std::string source;
  std::string versions = "all";
  std::vector<std::string> readings;  ///< Of an open rule, the principal one first.
};

}  // namespace poolcheck
