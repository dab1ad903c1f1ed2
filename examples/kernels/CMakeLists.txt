add_executable(kernels_example pool_image.cpp)
target_link_libraries(kernels_example PRIVATE poolcheck::optimized)
add_test(NAME examples.kernels COMMAND kernels_example)

poolcheck_compile_options(kernels_example)
set_target_properties(kernels_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
