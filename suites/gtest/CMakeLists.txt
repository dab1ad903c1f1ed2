if(NOT TARGET GTest::gtest)
  find_package(GTest QUIET)
endif()
if(NOT TARGET GTest::gtest)
  return()
endif()

poolcheck_library(gtest conformance.cpp failure_text.cpp fresh_process.cpp)
target_link_libraries(poolcheck_gtest PUBLIC poolcheck::targets GTest::gtest PRIVATE poolcheck::suites fmt::fmt)

poolcheck_tests(gtest SOURCES tests/conformance_test.cpp LIBRARIES plan_example_object)
