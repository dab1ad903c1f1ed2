#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace poolcheck {

/// A variable that is empty counts as unset.
inline std::optional<std::string> environment_value(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return std::nullopt;
  return text;
}

}  // namespace poolcheck
