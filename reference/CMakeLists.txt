poolcheck_library(
  reference
  bounds.cpp
  common_rules.cpp
  evaluation.cpp
  expectation.cpp
  families/mindspore.cpp
  families/onnx.cpp
  families/openvino.cpp
  families/torch.cpp
  families/tract.cpp
  family.cpp
  geometry.cpp
  lowerer.cpp
  opsets.cpp
  padding_mode.cpp
  windows.cpp)
target_link_libraries(poolcheck_reference PUBLIC poolcheck::core PRIVATE fmt::fmt)
add_subdirectory(translation)

poolcheck_tests(reference SOURCES tests/bounds_test.cpp tests/opsets_test.cpp translation/tests/condition_test.cpp
                translation/tests/translation_test.cpp LIBRARIES poolcheck::formats)
