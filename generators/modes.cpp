#include "poolcheck/generators/modes.hpp"

#include <string_view>

#include "poolcheck/core/spelling.hpp"

namespace poolcheck {

Modes modes_of(const Attributes& attributes, const OperatorVersion& version) {
  Modes modes{.padding = padding_mode_of(attributes, version)};
  for (const auto& [key, attribute] : attributes) {
    if (attribute.items.size() != 1) continue;
    const std::string_view name = key;
    const Scalar& item = attribute.items.front();
    if (name == "ceil_mode") modes.rounds_up = as_flag(item).value_or(false);
    if (name == "storage_order") modes.column_major = as_flag(item).value_or(false);
    const auto* text = std::get_if<std::string>(&item);
    if (text != nullptr && (name == "rounding_type" || name == "round_mode"))
      modes.rounds_up = lower_case(*text) != "floor";
  }
  return modes;
}

}  // namespace poolcheck
