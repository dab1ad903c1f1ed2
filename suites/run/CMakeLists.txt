poolcheck_sources(poolcheck_suites investigation.cpp laboratory.cpp last_call.cpp ledger.cpp patience.cpp prober.cpp runner.cpp)
