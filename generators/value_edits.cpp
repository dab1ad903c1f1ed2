#include <algorithm>
#include <cmath>

#include "poolcheck/generators/edits.hpp"

namespace poolcheck {
namespace {

/// Larger tensors are edited in blocks only.
constexpr std::int64_t kMostBlocks = 64;

Edit fill(std::int64_t first, std::int64_t end, Number value) {
  return [=](Case& question) {
    for (std::int64_t index = first; index < end; ++index) question.input.set(index, value);
  };
}

}  // namespace

std::vector<Edit> value_edits(const Case& question) {
  const Tensor& input = question.input;
  const std::int64_t size = input.size();
  const Number minus_one = input.type() == ElementType::u8 ? 2 : -1;
  std::vector<Edit> edits;
  for (std::int64_t block = size; block > 0 && size / block <= kMostBlocks;
       block = block == 1 ? 0 : (block + 1) / 2) {
    for (std::int64_t first = 0; first < size; first += block) {
      for (const Number value : {0.0L, 1.0L, minus_one})
        edits.push_back(fill(first, std::min(first + block, size), value));
    }
  }
  for (std::int64_t index = 0; index < size && size <= kMostBlocks; ++index) {
    const Number value = input.at(index);
    for (const Number simpler : {2.0L, 2 * minus_one, 3.0L})
      edits.push_back(fill(index, index + 1, simpler));
    if (!std::isfinite(value) || value == 0) continue;
    const Number power_of_two = std::copysign(std::ldexp(1.0L, std::ilogb(value)), value);
    for (const Number simpler : {std::trunc(value), power_of_two, std::trunc(value / 2)}) {
      edits.push_back(fill(index, index + 1, simpler));
    }
  }
  return edits;
}

}  // namespace poolcheck
