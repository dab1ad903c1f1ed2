#pragma once

#include <algorithm>
#include <string_view>

namespace poolcheck {

/// `text` less the spaces, tabs and line ends at both of its ends.
constexpr std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace poolcheck
