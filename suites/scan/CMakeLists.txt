poolcheck_sources(poolcheck_suites wording.cpp)
