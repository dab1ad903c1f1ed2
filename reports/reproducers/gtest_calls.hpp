#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/reports/reproducers/exhibit.hpp"

namespace poolcheck::reports {

/// How a GoogleTest case reaches its target.
struct GtestCall {
  std::vector<std::string> headers;
  std::string flags;      ///< For the compiler, beside those for GoogleTest.
  std::string constants;  ///< What `code` needs to know of the case.
  std::string_view code;  ///< A file of gtest/, with FINDING in place of the test's name.
};

/// For an exhibit that has a lowering. One that C++ cannot call gets a function to fill in.
GtestCall gtest_call(const Exhibit& exhibit);

}  // namespace poolcheck::reports
