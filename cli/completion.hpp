#pragma once

#include <string>
#include <vector>

#include "poolcheck/cli/command.hpp"

namespace poolcheck {

/// What the scripts in shells/ ask for, as `poolcheck __complete WORD...`. `words` are those after
/// the program's name, and the last is the one being typed.
///
/// The first line is "words", "files" or "folders". After the last two come a tab and the part of
/// the word before the path. After "words", each line has a whole word, a tab and its description.
std::string completions(const std::vector<std::string>& words,
                        const std::vector<Command>& commands);

}  // namespace poolcheck
