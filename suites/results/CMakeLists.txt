poolcheck_sources(poolcheck_suites baseline_update.cpp changes.cpp evidence.cpp finding.cpp joins.cpp kindred.cpp merge.cpp near_misses.cpp processor.cpp result.cpp)
