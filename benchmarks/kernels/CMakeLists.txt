# The environment that ./run in this folder creates comes first, and then that of .ci/run.
set(peers ${PROJECT_SOURCE_DIR}/build-benchmark/peers ${PROJECT_SOURCE_DIR}/.env-runtimes)
find_path(ONEDNN_HEADERS oneapi/dnnl/dnnl.hpp HINTS ${peers} PATH_SUFFIXES include REQUIRED)
find_library(ONEDNN_LIBRARY dnnl HINTS ${peers} PATH_SUFFIXES lib REQUIRED)
find_path(ONNXRUNTIME_HEADERS onnxruntime_cxx_api.h HINTS ${peers}
          PATH_SUFFIXES include/onnxruntime include/onnxruntime/core/session REQUIRED)
find_library(ONNXRUNTIME_LIBRARY onnxruntime HINTS ${peers} PATH_SUFFIXES lib REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(CMAKE_MESSAGE_LOG_LEVEL ERROR)
find_package(Torch REQUIRED)
unset(CMAKE_MESSAGE_LOG_LEVEL)

# Each has heavy headers or changes often, so it is compiled by itself.
set(apart floor_contestant.cpp libtorch_contestant.cpp onednn_contestant.cpp onnxruntime_contestant.cpp
          optimized_contestant.cpp)
add_executable(kernel_benchmark EXCLUDE_FROM_ALL ${apart})
poolcheck_sources(kernel_benchmark layer.cpp main.cpp options.cpp peer_geometry.cpp plugin_contestant.cpp
                  problem.cpp race.cpp results.cpp results_json.cpp results_text.cpp)
poolcheck_compile_options(kernel_benchmark)
target_compile_definitions(kernel_benchmark PRIVATE POOLCHECK_LAYERS="${CMAKE_CURRENT_SOURCE_DIR}/layers")
target_include_directories(kernel_benchmark PRIVATE .)
target_include_directories(kernel_benchmark SYSTEM PRIVATE ${ONEDNN_HEADERS} ${ONNXRUNTIME_HEADERS})
# oneDNN comes before libtorch, which may hold a copy of another version.
target_link_libraries(kernel_benchmark PRIVATE
  poolcheck::targets poolcheck::formats poolcheck::oracle poolcheck_onnx_proto fmt::fmt hwy::hwy
  OpenMP::OpenMP_CXX ${ONEDNN_LIBRARY} ${ONNXRUNTIME_LIBRARY} torch)
# Where the environments both have a library, such as OpenMP, libtorch's must be the one loaded.
set_target_properties(kernel_benchmark PROPERTIES BUILD_RPATH ${TORCH_INSTALL_PREFIX}/lib)
