#pragma once

#include <string>
#include <string_view>

// Text as GitHub's Markdown. Only code keeps a user's text from mentioning a person or an issue.
namespace poolcheck::reports {

/// One line of prose in which nothing is markup.
std::string markdown_prose(std::string_view text);

/// A code span of one line.
std::string markdown_code(std::string_view text);

/// The same for a cell of a table.
std::string markdown_cell(std::string_view text);

/// A fenced block, with its last line feed.
std::string markdown_block(std::string_view text, std::string_view language = "text");

}  // namespace poolcheck::reports
