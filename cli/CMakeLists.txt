find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

poolcheck_library(cli arguments.cpp check.cpp compare.cpp completion.cpp configuration.cpp diff.cpp dispatch.cpp
                  eval.cpp explain.cpp fuzz.cpp list.cpp options.cpp replay.cpp report.cpp running.cpp scan.cpp
                  settings.cpp sweep.cpp translate.cpp trust.cpp)
foreach(shell bash fish zsh)
  poolcheck_embed(poolcheck_cli shells/poolcheck.${shell})
endforeach()
target_link_libraries(poolcheck_cli PRIVATE poolcheck::reports poolcheck::suites Boost::program_options fmt::fmt)

# It runs once a run, so optimising harder would only slow the build.
target_compile_options(poolcheck_cli PRIVATE -Og)

add_executable(poolcheck main.cpp)
add_executable(poolcheck::program ALIAS poolcheck)
target_link_libraries(poolcheck PRIVATE poolcheck::cli poolcheck_recycling_new)
poolcheck_compile_options(poolcheck)
add_dependencies(poolcheck poolcheck_libtorch)

poolcheck_tests(cli SOURCES tests/completion_test.cpp tests/configuration_test.cpp tests/fuzz_test.cpp
                            tests/input_test.cpp tests/program_test.cpp tests/results_test.cpp
                            tests/translation_test.cpp
                LIBRARIES poolcheck::core nlohmann_json::nlohmann_json NEEDS poolcheck poolcheck-trials plan_example)
if(TARGET cli_tests)
  target_compile_definitions(cli_tests PRIVATE
                             POOLCHECK_FIRST_RELEASE="${PROJECT_SOURCE_DIR}/reports/tests/golden/first-release.json"
                             POOLCHECK_GOLDEN_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/tests/golden/corpus"
                             POOLCHECK_DOCS="${PROJECT_SOURCE_DIR}/docs"
                             POOLCHECK_EXAMPLES="${PROJECT_SOURCE_DIR}/examples/cases.jsonl")
  add_test(NAME cli.shells COMMAND python3 -B -m unittest -v test_shells
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_property(TEST cli.shells PROPERTY ENVIRONMENT POOLCHECK=$<TARGET_FILE:poolcheck>)
endif()
