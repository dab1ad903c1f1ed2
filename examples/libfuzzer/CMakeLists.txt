# Without clang the tests drive this kernel with random bytes.
add_library(libfuzzer_example OBJECT optimized_kernel.cpp)
target_link_libraries(libfuzzer_example PUBLIC poolcheck::libfuzzer)
poolcheck_compile_options(libfuzzer_example)
poolcheck_c_plugin(rare_fault rare_fault.c)

if(NOT POOLCHECK_FUZZ_CLANG AND NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

poolcheck_add_fuzzer(fuzz_rare_fault rare_fault.c)

# The kernels are compiled again, instrumented, and take the place of the library's.
find_package(hwy 1.0 REQUIRED)
get_target_property(optimized_sources poolcheck_optimized SOURCES)
poolcheck_add_fuzzer(fuzz_optimized fuzz_optimized.cpp optimized_kernel.cpp ${optimized_sources})
target_link_libraries(fuzz_optimized PRIVATE hwy::hwy)
target_compile_options(fuzz_optimized PRIVATE -O1 -gline-tables-only -ffp-contract=off)

set_target_properties(fuzz_optimized fuzz_rare_fault PROPERTIES EXCLUDE_FROM_ALL ON)
