find_package(rapidcheck REQUIRED)

poolcheck_library(
  generators
  aim.cpp
  axes.cpp
  basic_edits.cpp
  bold_edits.cpp
  capabilities.cpp
  capabilities_in_common.cpp
  capabilities_json.cpp
  cases.cpp
  coverage.cpp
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
  possibilities.cpp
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

poolcheck_tests(
  generators
  SOURCES tests/capabilities_test.cpp tests/coverage_test.cpp tests/first_release_test.cpp
          tests/generators_test.cpp tests/reach_test.cpp tests/shrink_test.cpp
  LIBRARIES poolcheck::formats)
