#include "poolcheck/suites/scan/wording.hpp"

#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"

namespace poolcheck {

std::string attributes_text(const Attributes& attributes) {
  std::string text;
  for (const auto& [name, attribute] : attributes) {
    const Json value = to_json(attribute);
    if (!text.empty()) text += ' ';
    text += name + "=" + (value.is_string() ? value.get<std::string>() : to_text(value));
  }
  return text;
}

}  // namespace poolcheck
