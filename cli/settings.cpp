#include "poolcheck/cli/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "poolcheck/core/blanks.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

// Boost's reader of such files knows no line numbers, and cuts a path at any '#'.
namespace poolcheck {
namespace {

constexpr std::string_view kBlanks = " \t";

bool is_blank_or_comment(std::string_view text) {
  text = trimmed(text);
  return text.empty() || text.starts_with('#') || text.starts_with(';');
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

/// Text that was copied from a page has them. Between quotes they are meant.
std::string without_no_break_spaces(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  std::string line(text);
  for (std::size_t at = 0; at < line.size() && line[at] != '"' && line[at] != '\''; ++at) {
    if (line.compare(at, kNoBreakSpace.size(), kNoBreakSpace) == 0)
      line.replace(at, kNoBreakSpace.size(), " ");
  }
  return line;
}

std::string_view quoted_value(std::string_view text) {
  const std::size_t end = text.find(text.front(), 1);
  if (end == std::string_view::npos) throw InputError("the value has no closing quote");
  if (const std::string_view rest = text.substr(end + 1); !is_blank_or_comment(rest))
    throw InputError(in_quotes(trimmed(rest)) + " follows the value's closing quote");
  return text.substr(1, end - 1);
}

/// `text` is all that follows the '='.
std::string_view setting_value(std::string_view text) {
  const std::string_view whole = trimmed(text);
  if (whole.starts_with('"') || whole.starts_with('\'')) return quoted_value(whole);
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (kBlanks.find(text[at - 1]) == std::string_view::npos) continue;
    if (text[at] == '#') return trimmed(text.substr(0, at));
    // It could join two commands of an exec: target.
    if (text[at] == ';' && whole.find(':') != std::string_view::npos) {
      throw InputError(
          "this ';' could start a comment or belong to the value; start a comment with '#', or "
          "put the value in quotes");
    }
    if (text[at] == ';') return trimmed(text.substr(0, at));
  }
  return whole;
}

Setting parse_setting(std::string_view line, const std::string& place) {
  const std::size_t end = std::min(line.find_first_of("=#;"), line.size());
  std::string_view key = trimmed(line.substr(0, end));
  if (key.empty() || key.find_first_of(" \t:") != std::string_view::npos)
    throw InputError("expected KEY = VALUE, not " + in_quotes(line));
  if (key.starts_with("--")) key.remove_prefix(2);
  Setting setting{place, lower_case(key), std::nullopt};
  std::ranges::replace(setting.key, '_', '-');
  if (line.substr(end).starts_with('=')) setting.value = setting_value(line.substr(end + 1));
  return setting;
}

std::vector<std::string> heading_names(std::string_view line) {
  const std::size_t end = line.find(']');
  std::vector<std::string> names = list_items(lower_case(line.substr(1, end - 1)));
  if (end == std::string_view::npos || names.empty() || !is_blank_or_comment(line.substr(end + 1)))
    throw InputError("expected a heading such as [check], not " + in_quotes(line));
  return names;
}

}  // namespace

std::vector<std::string> list_items(std::string_view text) {
  std::vector<std::string> items;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find_first_of(", \t"));
    if (!item.empty()) items.emplace_back(item);
    text.remove_prefix(std::min(item.size() + 1, text.size()));
  }
  return items;
}

std::vector<Section> parse_settings(std::string_view text, const std::string& source) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<Section> sections(1);
  for (int number = 1; !text.empty(); ++number) {
    const std::string place = fmt::format("{}:{}", source, number);
    const std::string line(trimmed(without_no_break_spaces(take_line(text))));
    at_place(place, [&] {
      if (line.find('\0') != std::string_view::npos)
        throw InputError("there is a zero byte, as in UTF-16; save the file as UTF-8");
      if (line.starts_with('[')) {
        sections.push_back({place, heading_names(line), {}});
      } else if (!is_blank_or_comment(line)) {
        sections.back().settings.push_back(parse_setting(line, place));
      }
    });
  }
  return sections;
}

}  // namespace poolcheck
