poolcheck_tests(converters SOURCES tests/converters_test.cpp LIBRARIES poolcheck::formats NEEDS poolcheck)
target_include_directories(converters_tests PRIVATE ${PROJECT_BINARY_DIR}/include/targets)
target_compile_definitions(converters_tests PRIVATE POOLCHECK_CONVERTERS="${CMAKE_CURRENT_SOURCE_DIR}")
