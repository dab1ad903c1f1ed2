#include "poolcheck/formats/limits.hpp"

#include <fmt/format.h>

#include "poolcheck/core/input_error.hpp"

namespace poolcheck {

void check_rank(std::size_t rank) {
  if (rank > kHighestRank)
    throw InputError(fmt::format("a rank of {} is past the limit of {}", rank, kHighestRank));
}

std::int64_t checked_element_count(const Shape& shape) {
  check_rank(shape.size());
  const auto count = element_count(shape);
  if (!count) throw InputError("shape " + to_string(shape) + " is negative or overflows 64 bits");
  if (*count > kMostTensorElements) {
    throw InputError(fmt::format("shape {} is past the limit of {} elements", to_string(shape),
                                 kMostTensorElements));
  }
  return *count;
}

std::string byte_limit_text(std::int64_t bytes) {
  return bytes >> 30 > 0 ? fmt::format("the limit of {} GiB", bytes >> 30)
                         : fmt::format("the limit of {} MiB", bytes >> 20);
}

}  // namespace poolcheck
