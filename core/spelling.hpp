#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace poolcheck {

/// ASCII only.
std::string lower_case(std::string_view text);

/// `text` made safe for one line of a terminal: control characters become \xNN.
std::string printable(std::string_view text);

/// A user's text inside a message: printable, in single quotes, and cut short if very long.
std::string in_quotes(std::string_view text);

/// The nearest of `known`, if it is within two edits of `given`.
std::optional<std::string> likely_misspelling_of(std::string_view given,
                                                 const std::vector<std::string>& known);

/// "unknown <what> 'given'; did you mean 'nearest'? Known: a, b, c"
std::string unknown_name(std::string_view what, std::string_view given,
                         const std::vector<std::string>& known);

}  // namespace poolcheck
