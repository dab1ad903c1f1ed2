#pragma once

#include <cstdint>
#include <string>

namespace poolcheck::trials {

/// Replaces one word or number of a JSON or XML text by another of the text, or by an extreme. Most
/// changes of single bytes only break the syntax, and so reach little of a reader.
void mutate_token(std::string& text, std::uint32_t seed);

}  // namespace poolcheck::trials
