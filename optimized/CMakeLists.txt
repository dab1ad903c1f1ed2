find_package(hwy 1.0 REQUIRED)

# Each of these includes itself once for each instruction set.
set(vector_sources kernels/convert.cpp kernels/indexed_maximum.cpp kernels/maximum.cpp kernels/rearrange.cpp
                   kernels/scale.cpp kernels/sum.cpp)
# A check that takes the address of each vector keeps it out of the registers, and triples the build.
set(POOLCHECK_VECTOR_FLAGS "" CACHE STRING "Compiler flags for the vector kernels alone")
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                         COMPILE_FLAGS "${POOLCHECK_VECTOR_FLAGS}")

poolcheck_library(optimized
  executor.cpp pipeline.cpp pool.cpp scratch.cpp thread_pool.cpp kernels/wide_division.cpp ${vector_sources}
  planning/arithmetic.cpp planning/caches.cpp planning/columns.cpp planning/costs.cpp planning/division.cpp
  planning/ribbon.cpp planning/route.cpp planning/scan.cpp planning/slide.cpp planning/stacks.cpp
  planning/stencil.cpp planning/tiling.cpp planning/validate.cpp planning/windows.cpp)
target_link_libraries(poolcheck_optimized PUBLIC poolcheck::core PRIVATE hwy::hwy Threads::Threads)

poolcheck_tests(optimized INSTRUMENTED
  SOURCES tests/conversion_test.cpp tests/pool_test.cpp tests/reduction_test.cpp tests/resources_test.cpp
          tests/routes_test.cpp)
