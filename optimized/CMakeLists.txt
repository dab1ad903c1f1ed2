find_package(hwy 1.0 REQUIRED)

poolcheck_library(optimized
  division.cpp indices.cpp pass.cpp pipeline.cpp pool.cpp validate.cpp windows.cpp
  # Compiled once for each instruction set.
  convert.cpp float_math.cpp maximum.cpp sum.cpp)
target_link_libraries(poolcheck_optimized PUBLIC poolcheck::core PRIVATE hwy::hwy)

poolcheck_tests(optimized
  SOURCES tests/conversion_test.cpp tests/pool_test.cpp tests/reduction_test.cpp)
