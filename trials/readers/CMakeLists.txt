if(NOT POOLCHECK_FUZZ_CLANG AND NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

find_package(pugixml REQUIRED)

# The readers are compiled again, instrumented, and take the place of the libraries' own.
set(text_readers
    formats/case_files.cpp formats/case_json.cpp formats/clean_form.cpp formats/json.cpp formats/json_scanner.cpp
    formats/json_stream.cpp formats/limits.cpp formats/npy.cpp formats/tensor_json.cpp
    generators/capabilities_json.cpp generators/coverage.cpp reports/results_reader.cpp reports/scan/layers_json.cpp
    suites/baseline.cpp targets/exec/answer_reader.cpp targets/exec/greeting.cpp)
list(TRANSFORM text_readers PREPEND ${PROJECT_SOURCE_DIR}/)
get_target_property(model_readers poolcheck_models SOURCES)
list(FILTER model_readers EXCLUDE REGEX onnx_inference)
list(APPEND model_readers no_inference.cpp
     ${PROJECT_SOURCE_DIR}/formats/onnx_backend.cpp ${PROJECT_SOURCE_DIR}/formats/reshape.cpp)
# Reports write models. Protobuf marks a list's unused end, which plain code would not keep up to date.
list(APPEND model_readers ${PROJECT_SOURCE_DIR}/formats/onnx_model.cpp)

poolcheck_add_fuzzer(fuzz_readers main.cpp readers.cpp token_mutation.cpp ${text_readers} ${model_readers})
target_link_libraries(fuzz_readers PRIVATE poolcheck::reports fmt::fmt poolcheck_onnx_proto pugixml::pugixml)
target_include_directories(fuzz_readers PRIVATE ${PROJECT_BINARY_DIR}/suites/embedded
                           $<TARGET_PROPERTY:poolcheck_trials,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(fuzz_readers PRIVATE -O1 -gline-tables-only)
# A library's object may hold a reader beside what is still needed of it. The first definition wins.
target_link_options(fuzz_readers PRIVATE LINKER:--allow-multiple-definition)

# Two compilations, as the templates of JSON and of Protobuf take most of the time.
set_target_properties(fuzz_readers PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(main.cpp readers.cpp token_mutation.cpp ${text_readers} PROPERTIES UNITY_GROUP text)
set_source_files_properties(${model_readers} PROPERTIES UNITY_GROUP models)
