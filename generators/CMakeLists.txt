find_package(rapidcheck REQUIRED)

poolcheck_library(
  generators
  aim.cpp
  axes.cpp
  capabilities.cpp
  capabilities_json.cpp
  cases.cpp
  draw.cpp
  families/families.cpp
  families/mindspore.cpp
  families/onnx.cpp
  families/openvino.cpp
  families/torch.cpp
  families/tract.cpp
  geometry.cpp
  invalid.cpp
  large.cpp
  left_out.cpp
  modes.cpp
  outline.cpp
  schedule.cpp
  selection.cpp
  shrink.cpp
  situation_facts.cpp
  situation_table.cpp
  situations.cpp
  source.cpp
  structure_edits.cpp
  value_edits.cpp
  values.cpp)
target_link_libraries(poolcheck_generators PUBLIC poolcheck::reference rapidcheck PRIVATE poolcheck::formats)

add_subdirectory(sweep)

poolcheck_tests(generators SOURCES tests/generators_test.cpp LIBRARIES poolcheck::formats)
