# Its package file warns about optional parts that are absent, such as a profiler.
set(CMAKE_MESSAGE_LOG_LEVEL ERROR)
find_package(Torch REQUIRED)
unset(CMAKE_MESSAGE_LOG_LEVEL)

# The only sources that see libtorch's headers.
set(libtorch_sources evaluate.cpp torch_call.cpp windows.cpp)

poolcheck_library(oracle attribute_reader.cpp axis.cpp mindspore.cpp onnx.cpp openvino.cpp oracle.cpp
                  padded.cpp pooling.cpp route.cpp torch_arguments.cpp tract.cpp ${libtorch_sources})
set_source_files_properties(${libtorch_sources} PROPERTIES UNITY_GROUP libtorch)
target_link_libraries(poolcheck_oracle PUBLIC poolcheck::core PRIVATE torch)

# Loading libtorch takes half a second, so the program loads this module only when it needs it.
add_library(poolcheck_libtorch MODULE module.cpp)
target_link_libraries(poolcheck_libtorch PRIVATE poolcheck::oracle)
poolcheck_compile_options(poolcheck_libtorch)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/module.map)
set_target_properties(poolcheck_libtorch PROPERTIES PREFIX "" LINK_DEPENDS ${exports})
# libtorch keeps a callback into the module, which must therefore never be unloaded.
target_link_options(poolcheck_libtorch PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)

poolcheck_tests(oracle SOURCES tests/oracle_test.cpp LIBRARIES poolcheck::formats ${CMAKE_DL_LIBS}
                NEEDS poolcheck_libtorch)
