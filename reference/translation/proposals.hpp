#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "poolcheck/reference/translation/header.hpp"

namespace poolcheck::translation {

/// Ways to choose an end pad.
enum class EndPad {
  given,
  timely,  ///< Under rounding down, it gives the windows of rounding up that are not late.
  all,     ///< Under rounding down, it gives all windows of rounding up.
  least,   ///< Just enough for the axis's windows.
  even     ///< As much as in front.
};
inline constexpr std::array kEndPads{EndPad::given, EndPad::timely, EndPad::all, EndPad::least,
                                     EndPad::even};

std::int64_t end_pad(const Axis& axis, EndPad choice);

/// Operators of `to` that may mean what `plan` does, plainest first. They are guesses, valid or
/// not: only lowering them tells which are right.
std::vector<Header> proposals(const Plan& plan, const Opset& to);

}  // namespace poolcheck::translation
