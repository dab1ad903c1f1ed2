#pragma once

#include <string>
#include <string_view>

#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {

/// The values are ANSI's graphic renditions.
enum class Style { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

/// `raw` as part of one line, which cannot steer the terminal.
inline std::string styled(std::string_view raw, Style style, bool colour) {
  if (!colour || style == Style::plain) return visible_line(raw);
  return "\x1b[" + std::to_string(static_cast<int>(style)) + "m" + visible_line(raw) + "\x1b[0m";
}

}  // namespace poolcheck::reports
