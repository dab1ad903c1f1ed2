poolcheck_sources(poolcheck_suites in_process.cpp)

poolcheck_library(libfuzzer harness.cpp mutation.cpp plugin_entry.cpp)
set_source_files_properties(plugin_entry.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(poolcheck_libfuzzer PUBLIC poolcheck::targets
                      PRIVATE poolcheck::suites fmt::fmt ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/add_fuzzer.cmake)

# It links the example plug-in, and calls the entry point without libFuzzer.
poolcheck_tests(libfuzzer SOURCES tests/harness_test.cpp LIBRARIES plan_example_object libfuzzer_example)
