find_package(hwy 1.0 REQUIRED)

# Each of these includes itself once for each instruction set.
set(vector_sources convert.cpp float_math.cpp maximum.cpp sum.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

poolcheck_library(optimized
  division.cpp indices.cpp pass.cpp pipeline.cpp pool.cpp validate.cpp windows.cpp ${vector_sources})
target_link_libraries(poolcheck_optimized PUBLIC poolcheck::core PRIVATE hwy::hwy)

poolcheck_tests(optimized
  SOURCES tests/conversion_test.cpp tests/pool_test.cpp tests/reduction_test.cpp)
