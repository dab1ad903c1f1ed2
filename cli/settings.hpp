#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The syntax of a configuration file. What it means is in configuration.hpp.
namespace poolcheck {

struct Setting {
  std::string place;                 ///< "poolcheck.ini:3"
  std::string key;                   ///< In lower case, with '-' for '_' and no leading dashes.
  std::optional<std::string> value;  ///< Nothing if the key stands alone.
};

struct Section {
  std::string place;
  std::vector<std::string> names;  ///< In lower case. None for what comes before the first heading.
  std::vector<Setting> settings;
};

/// Throws an InputError that starts with `source` and the line.
std::vector<Section> parse_settings(std::string_view text, const std::string& source);

/// The items of "a, b" or "a b".
std::vector<std::string> list_items(std::string_view text);

}  // namespace poolcheck
