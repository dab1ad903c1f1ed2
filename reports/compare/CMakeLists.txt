poolcheck_sources(poolcheck_reports comparison_text.cpp example_text.cpp reference_pages.cpp translation_json.cpp
                  translation_text.cpp)

# One program for translation, comparison and their commands, as each further one slows the build.
set(translation_tests ${PROJECT_SOURCE_DIR}/reference/translation/tests)
poolcheck_tests(translation
  SOURCES ${translation_tests}/condition_test.cpp ${translation_tests}/properties_test.cpp
          ${translation_tests}/translation_test.cpp ${PROJECT_SOURCE_DIR}/suites/compare/tests/compare_test.cpp
          tests/commands_test.cpp
  LIBRARIES poolcheck::cli poolcheck::reports nlohmann_json::nlohmann_json NEEDS poolcheck)
if(TARGET translation_tests)
  target_compile_definitions(translation_tests PRIVATE POOLCHECK_PROGRAM="$<TARGET_FILE:poolcheck>"
                             POOLCHECK_TRIALS="$<TARGET_FILE:poolcheck-trials>"
                             POOLCHECK_EXAMPLES="${PROJECT_SOURCE_DIR}/examples/cases.jsonl"
                             POOLCHECK_DOCS="${PROJECT_SOURCE_DIR}/docs")
endif()
