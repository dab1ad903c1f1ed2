#include "poolcheck/generators/draw.hpp"

#include <rapidcheck.h>

namespace poolcheck {

std::int64_t Draw::between(std::int64_t low, std::int64_t high) {
  if (low >= high) return low;
  return rc::gen::inRange(low, high + 1)(random_.split(), rc::kNominalSize).value();
}

std::int64_t Draw::edgy(std::int64_t low, std::int64_t high) {
  if (low >= high) return low;
  // Tickets beyond either end go to that end.
  const std::int64_t margin = (high - low + 2) / 4;
  return std::clamp(between(low - margin, high + margin), low, high);
}

}  // namespace poolcheck
