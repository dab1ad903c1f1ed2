# In bin/, since the libtorch target finds its module relative to the program.
add_executable(three_way_loop three_way_loop.cpp)
target_link_libraries(three_way_loop PRIVATE poolcheck::suites poolcheck_recycling_new fmt::fmt)
poolcheck_compile_options(three_way_loop)
add_dependencies(three_way_loop poolcheck_libtorch)

option(POOLCHECK_KERNEL_BENCHMARK "Declare kernel_benchmark, which needs oneDNN and ONNX Runtime" OFF)
if(POOLCHECK_KERNEL_BENCHMARK)
  add_subdirectory(kernels)
endif()
