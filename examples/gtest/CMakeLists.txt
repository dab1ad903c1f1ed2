add_executable(gtest_example max_pool_test.cpp)
target_link_libraries(gtest_example PRIVATE poolcheck::gtest GTest::gtest_main)
gtest_discover_tests(gtest_example TEST_PREFIX example. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

poolcheck_compile_options(gtest_example)
set_target_properties(gtest_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
