#include "poolcheck/core/elements.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <vector>

namespace poolcheck {
namespace {

TEST(Elements, ADoubleIsWrittenAndReadLikeANumber) {
  for (const ElementType type : kElementTypes) {
    std::vector<double> values{0, 1, 100, static_cast<double>(traits(type).lowest)};
    // Among these are ties and overflows of both 16-bit types, and subnormals of three types.
    if (is_float(type))
      values.insert(values.end(), {-0.0, 0.1, 257, 2049, 65520, 3e-8, 1e-40, 1e300, HUGE_VAL});
    Tensor by_number(type, {std::ssize(values)});
    Tensor by_double = by_number;
    for (std::int64_t index = 0; index < std::ssize(values); ++index) {
      by_number.set(index, values[index]);
      set_element(by_double, index, values[index]);
      EXPECT_EQ(element_of<double>(by_number, index), by_number.at(index)) << name(type);
    }
    EXPECT_EQ(by_double, by_number) << name(type);
  }
}

TEST(Elements, AnI64KeepsEveryDigit) {
  Tensor tensor(ElementType::i64, {2});
  set_element(tensor, 0, std::int64_t{INT64_MAX});
  set_element(tensor, 1, Number{INT64_MIN + 1});
  EXPECT_EQ(elements_of<Number>(tensor), (std::vector<Number>{INT64_MAX, INT64_MIN + 1}));
}

}  // namespace
}  // namespace poolcheck
