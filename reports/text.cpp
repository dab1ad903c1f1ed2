#include "poolcheck/reports/text.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace poolcheck::reports {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  ///< 0 where the bytes are not UTF-8.
};

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xc0 || lead >= 0xf8) return {};
  const std::size_t length = 2 + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
  if (text.size() < length) return {};
  char32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!is_continuation(byte)) return {};
    code = (code << 6) | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  constexpr std::array<char32_t, 5> kLowestOfLength{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLowestOfLength[length] || is_surrogate || code > 0x10ffff) return {};
  return {code, length};
}

bool is_visible(char32_t code) {
  const bool is_control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
  const bool breaks_or_reorders_line =
      (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return !is_control && !breaks_or_reorders_line && code != 0xfffe && code != 0xffff;
}

std::string with_hidden_bytes_spelt(std::string_view text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const bool is_kept = kept.find(text.front()) != std::string_view::npos;
    const std::size_t length = is_kept ? 1 : visible_length(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(length > 0 ? length : 1);
  }
  return shown;
}

}  // namespace

std::size_t visible_length(std::string_view text) {
  if (text.empty()) return 0;
  const Character first = first_character(text);
  return is_visible(first.code) ? first.length : 0;
}

std::string visible_line(std::string_view text) { return with_hidden_bytes_spelt(text, ""); }
std::string visible_text(std::string_view text) { return with_hidden_bytes_spelt(text, "\n\t"); }

std::string visible_json(std::string_view json) {
  constexpr Character kReplacement{0xfffd, 1};
  std::string shown;
  while (!json.empty()) {
    Character first = first_character(json);
    if (first.length > 0 && is_visible(first.code)) {
      shown += json.substr(0, first.length);
    } else {
      if (first.length == 0) first = kReplacement;
      shown += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(first.code));
    }
    json.remove_prefix(first.length);
  }
  return shown;
}

std::string cut(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  for (int step = 0; step < 3 && bytes > 0 && is_continuation(text[bytes]); ++step) --bytes;
  return std::string(text.substr(0, bytes)) + "...";
}

std::string abridged(std::string_view name, std::size_t bytes) {
  std::string shown = visible_line(name);
  if (shown.size() <= bytes) return shown;
  const std::string head = cut(shown, bytes / 4);
  std::size_t tail = shown.size() - (bytes - std::min(bytes, head.size()));
  while (tail < shown.size() && visible_length(std::string_view(shown).substr(tail)) == 0) ++tail;
  return head + shown.substr(tail);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) text += separator;
    text += part;
  }
  return text;
}

std::string first_few(std::vector<std::string> parts, std::size_t most) {
  if (parts.size() <= most) return joined(parts);
  const std::size_t rest = parts.size() - most;
  parts.resize(most);
  return fmt::format("{} and {} more", joined(parts), rest);
}

std::string grouped(std::int64_t number) {
  std::string digits = std::to_string(number);
  const std::size_t sign = number < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > sign + 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string duration_text(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  const std::int64_t whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace poolcheck::reports
