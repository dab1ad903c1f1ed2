#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "poolcheck/core/tensor.hpp"

namespace poolcheck {

struct Outputs {
  Tensor output;
  std::optional<Tensor> indices;
  /// False where a text answer gave its indices no dtype, so that their type is not checked.
  bool index_type_stated = true;

  bool operator==(const Outputs&) const = default;
};

/// The implementation holds that the case breaks a rule of its opset.
struct Invalid {
  std::string why;
  bool operator==(const Invalid&) const = default;
};

/// The implementation does not cover the case.
struct Unsupported {
  std::string why;
  bool operator==(const Unsupported&) const = default;
};

using Answer = std::variant<Outputs, Invalid, Unsupported>;

/// An answer, and the code paths of an implementation that gave it: "AVX2 channels-last", "native".
struct Reply {
  std::vector<std::string> paths;
  Answer answer;

  bool operator==(const Reply&) const = default;
};

/// Adds what one path answered. Paths that agree bit for bit share a reply, and are judged once.
void add_reply(std::vector<Reply>& replies, std::string path, Answer answer);

}  // namespace poolcheck
