poolcheck_sources(poolcheck_suites compare.cpp facts.cpp groups.cpp looks.cpp)

poolcheck_tests(translation SOURCES tests/compare_test.cpp tests/translation_properties_test.cpp
                LIBRARIES poolcheck::suites)
