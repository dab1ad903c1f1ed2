# ONNX's package file links Protobuf without looking for it. Debian's Protobuf has no package file.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(ONNX REQUIRED)
find_package(pugixml REQUIRED)
add_library(poolcheck_onnx_proto INTERFACE)
target_link_libraries(poolcheck_onnx_proto INTERFACE $<IF:$<TARGET_EXISTS:ONNX::onnx_proto>,ONNX::onnx_proto,onnx_proto>
                                                     protobuf::libprotobuf)
target_compile_definitions(poolcheck_onnx_proto INTERFACE ONNX_ML=1 ONNX_NAMESPACE=onnx)

poolcheck_library(
  formats
  case_files.cpp
  case_json.cpp
  clean_form.cpp
  files.cpp
  json.cpp
  json_scanner.cpp
  json_stream.cpp
  limits.cpp
  npy.cpp
  onnx_backend.cpp
  onnx_model.cpp
  openvino_ir.cpp
  reshape.cpp
  tensor_json.cpp)
target_link_libraries(poolcheck_formats PUBLIC poolcheck::core nlohmann_json::nlohmann_json
                      PRIVATE fmt::fmt poolcheck_onnx_proto pugixml::pugixml)
add_subdirectory(models)

poolcheck_tests(formats SOURCES tests/case_files_test.cpp tests/model_writers_test.cpp tests/npy_test.cpp
                tests/onnx_backend_test.cpp LIBRARIES poolcheck_onnx_proto pugixml::pugixml)
if(POOLCHECK_TESTS)
  poolcheck_embed(formats_tests tests/golden/cases.jsonl)
  poolcheck_embed(formats_tests tests/golden/cases-as-typed.json)
endif()
