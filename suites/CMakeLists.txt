poolcheck_library(suites result.cpp)
target_link_libraries(poolcheck_suites PUBLIC poolcheck::core)
