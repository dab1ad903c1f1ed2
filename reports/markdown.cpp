#include "poolcheck/reports/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

/// Longer than any run of backticks in `text`.
std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t length = shortest;
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    length = std::max(length, run + 1);
  }
  std::string fence(length, '`');
  return fence;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

std::string markdown_prose(std::string_view text) {
  return with_backslashes(visible_line(text), "\\`*_[]<>&|~#$!");
}

std::string markdown_code(std::string_view text) {
  const std::string shown = text.empty() ? " " : visible_line(text);
  // A space at each end is dropped, and keeps a backtick apart from the fence.
  const bool is_padded =
      shown.find('`') != std::string::npos ||
      (shown.starts_with(' ') && shown.find_first_not_of(' ') != std::string::npos);
  return fmt::format("{0}{1}{2}{1}{0}", fence_for(shown, 1), is_padded ? " " : "", shown);
}

std::string markdown_cell(std::string_view text) {
  return with_backslashes(markdown_code(text), "|");
}

std::string markdown_block(std::string_view text, std::string_view language) {
  const std::string shown = visible_text(text);
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence_for(shown, 3), language, shown,
                     shown.ends_with('\n') ? "" : "\n");
}

}  // namespace poolcheck::reports
