#pragma once

#include <stdexcept>

namespace poolcheck::oracle {

/// The case breaks a rule of its opset. Becomes an Invalid answer.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw Refusal(otherwise);
}

}  // namespace poolcheck::oracle
