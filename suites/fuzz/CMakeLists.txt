poolcheck_sources(poolcheck_suites fuzz.cpp)
