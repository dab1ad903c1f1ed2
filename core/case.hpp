#pragma once

#include <optional>
#include <string>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/attribute.hpp"
#include "poolcheck/core/opset.hpp"
#include "poolcheck/core/tensor.hpp"

namespace poolcheck {

/// One question to an implementation, in its opset's own spelling. It need not be valid.
struct Case {
  Opset opset;
  std::string op;
  Attributes attributes;
  bool indices = false;  ///< Whether the second output is asked for.
  Tensor input;
  std::string name;
  std::optional<Answer> expected;

  bool operator==(const Case&) const = default;
};

}  // namespace poolcheck
