#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace poolcheck::reports {

/// The bytes of the first character of `text`; 0 if they are not UTF-8, or are a character that
/// steers the display instead of being shown, or one that XML forbids.
std::size_t visible_length(std::string_view text);

/// Valid UTF-8 for one line: every byte of what is not visible becomes \xNN.
std::string visible_line(std::string_view text);

/// The same, but line feeds and tabs stay.
std::string visible_text(std::string_view text);

/// The same for a line of JSON, which keeps its meaning: the escapes are \uNNNN.
std::string visible_json(std::string_view json);

/// At most `bytes` of `text`, cut between characters, and "..." if that is not all.
std::string cut(std::string_view text, std::size_t bytes);

/// `name` as a visible line of at most `bytes`, with "..." in place of its middle. Commands and
/// paths differ at their ends.
std::string abridged(std::string_view name, std::size_t bytes);

std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// "a, b and 3 more"
std::string first_few(std::vector<std::string> parts, std::size_t most);

/// "12,345"
std::string grouped(std::int64_t number);

/// "1 case", "12,345 cases"
std::string counted(std::int64_t number, std::string_view noun);

/// "4.2 s", "17 s", "3 min 5 s", "2 h 10 min"
std::string duration_text(double seconds);

}  // namespace poolcheck::reports
