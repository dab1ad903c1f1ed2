#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "poolcheck/reference/translation/look.hpp"

// The words in which `compare` states a condition. They describe a layer and know no opset: which
// of them go with a difference is found from the layers that show it.
namespace poolcheck::translation {

/// One bit for each fact.
using Facts = std::uint64_t;

/// Of a look with its input.
Facts facts_of(const Look& look);

struct Description {
  std::vector<std::string> statements;
  bool is_exact = true;  ///< Whether they rule out all of `others`.
};

/// A few statements that are true of all `members`, and together of as few `others` as can be.
Description describe(const std::vector<Facts>& members, const std::vector<Facts>& others);

}  // namespace poolcheck::translation
