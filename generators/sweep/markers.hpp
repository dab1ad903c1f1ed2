#pragma once

#include <cstdint>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/core/tensor.hpp"
#include "poolcheck/generators/sweep/frame.hpp"

namespace poolcheck::sweep {

/// Random bits for each `number`, by SplitMix64's output function.
constexpr std::uint64_t noise_of(std::uint64_t seed, std::uint64_t number) {
  std::uint64_t bits = seed + ((number + 1) * 0x9e3779b97f4a7c15U);
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// An input on which a lost, added or moved tap of the swept axis changes the answer.
///
/// Positions are coloured so that no window has a colour twice, and each channel marks one colour
/// with values that dominate. So every tap decides its window in some channel. Marked values rise
/// along the axis in one image, or at one end of the partner axis, and fall in the other, so that a
/// stray tap of the same colour wins in one of them. Maxima are negative, below padding with zeros.
Tensor marked_input(const Frame& frame, ElementType type, Reduction reduction, std::uint64_t noise);

}  // namespace poolcheck::sweep
