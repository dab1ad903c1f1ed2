poolcheck_sources(poolcheck_suites sweep.cpp)

poolcheck_tests(sweep SOURCES tests/enumeration_test.cpp tests/markers_test.cpp tests/run_test.cpp
                LIBRARIES poolcheck::suites)
