# Part of poolcheck::formats. A model is read once, so optimising harder would only slow the build.
add_library(poolcheck_models OBJECT)
poolcheck_sources(poolcheck_models input_shapes.cpp ir_graph.cpp ir_pools.cpp ir_rules.cpp ir_shapes.cpp model.cpp
                  onnx_functions.cpp onnx_inference.cpp onnx_inputs.cpp onnx_pads.cpp onnx_pools.cpp onnx_values.cpp
                  onnx_weights.cpp pool_node.cpp)
target_include_directories(poolcheck_models PRIVATE $<TARGET_PROPERTY:poolcheck_formats,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(poolcheck_models PRIVATE fmt::fmt poolcheck_onnx_proto pugixml::pugixml)
poolcheck_compile_options(poolcheck_models)
target_compile_options(poolcheck_models PRIVATE -Og)
target_sources(poolcheck_formats PRIVATE $<TARGET_OBJECTS:poolcheck_models>)

# A program of its own, as ONNX's operator schemas would slow the start of every command.
add_executable(poolcheck-onnx-shapes EXCLUDE_FROM_ALL onnx_shapes_main.cpp)
target_link_libraries(poolcheck-onnx-shapes PRIVATE $<IF:$<TARGET_EXISTS:ONNX::onnx>,ONNX::onnx,onnx>
                                                    poolcheck_onnx_proto)
poolcheck_compile_options(poolcheck-onnx-shapes)
target_compile_options(poolcheck-onnx-shapes PRIVATE -O0)
set_target_properties(poolcheck-onnx-shapes PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
