poolcheck_sources(poolcheck_suites compare.cpp facts.cpp groups.cpp looks.cpp)
