poolcheck_sources(poolcheck_suites compare.cpp facts.cpp groups.cpp looks.cpp)

# Translation is tested on generated cases, so its tests need more than `reference`.
set(translation_tests ${PROJECT_SOURCE_DIR}/reference/translation/tests)
poolcheck_tests(translation
  SOURCES ${translation_tests}/condition_test.cpp ${translation_tests}/properties_test.cpp
          ${translation_tests}/translation_test.cpp tests/compare_test.cpp
  LIBRARIES poolcheck::suites)
