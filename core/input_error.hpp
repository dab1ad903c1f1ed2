#pragma once

#include <stdexcept>
#include <string>

namespace poolcheck {

/// The call or an input file is wrong. The message is for the user, and the exit status is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `action`, and puts `place` in front of any InputError that it throws.
template <class Action>
decltype(auto) at_place(const std::string& place, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
}

}  // namespace poolcheck
