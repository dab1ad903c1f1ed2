#include "poolcheck/reference/padding_mode.hpp"

#include <string>

#include "poolcheck/core/spelling.hpp"

namespace poolcheck {

PaddingMode padding_mode_of(const Attributes& attributes, const OperatorVersion& version) {
  using enum PaddingMode;
  for (const char* name : {"auto_pad", "pad_mode"}) {
    const auto found = attributes.find(name);
    if (found == attributes.end() || found->second.items.size() != 1) continue;
    const auto* text = std::get_if<std::string>(&found->second.items.front());
    if (text == nullptr) continue;
    const std::string word = lower_case(*text);
    if (word.starts_with("same")) return word.ends_with("lower") ? same_lower : same_upper;
    return word == "valid" ? valid : given;
  }
  return version.has("pad_mode") ? valid : given;
}

}  // namespace poolcheck
