#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "poolcheck/targets/plugin/kernel.hpp"

// The gate as tests of a user's own GoogleTest program. See docs/gtest.md.
namespace poolcheck::gtest {

/// Environment variables go before these.
struct Options {
  std::int64_t cases = 2000;  ///< For each test.
  std::uint64_t seed = 1;
  bool strict = false;
  bool narrow_sums = false;
  std::string baseline{};  ///< A file whose entries have the suite's name as their target.
  double timeout = 10;     ///< In seconds, for one case.
  int jobs = 1;
};

/// Runs one case, given as JSON, in the calling thread: for a regression test or a debugger.
testing::AssertionResult passes(const Kernel& kernel, const std::string& case_json,
                                const Options& options = {});

/// One test of a conformance suite.
struct Check {
  std::string name;  ///< "onnx22_MaxPool"
  std::function<void()> run;
};

void PrintTo(const Check& check, std::ostream* stream);

/// One for each version of an operator that the kernel declares. If the kernel's description is
/// wrong, one that fails and says why.
std::vector<Check> checks_of(const std::string& suite, const Kernel& kernel,
                             const Options& options = {});

}  // namespace poolcheck::gtest

/// Defines the tests `Suite.Conforms/onnx22_MaxPool` and so on. The other arguments are a
/// poolcheck::Kernel and, if wanted, Options. They are evaluated in InitGoogleTest.
#define POOLCHECK_CONFORMANCE(Suite, ...)                                               \
  using Suite = ::testing::TestWithParam<::poolcheck::gtest::Check>;                    \
  TEST_P(Suite, Conforms) { GetParam().run(); }                                         \
  INSTANTIATE_TEST_SUITE_P(                                                             \
      , Suite, ::testing::ValuesIn(::poolcheck::gtest::checks_of(#Suite, __VA_ARGS__)), \
      ::testing::PrintToStringParamName())
