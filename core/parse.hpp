#pragma once

#include <charconv>
#include <memory>
#include <optional>
#include <string_view>

namespace poolcheck {

/// The number that all of `text` spells, in any locale.
template <class Value>
std::optional<Value> parse_whole(std::string_view text) {
  Value value{};
  const char* const end = std::to_address(text.end());
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, value);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

}  // namespace poolcheck
