poolcheck_library(
  suites
  baseline.cpp
  case_spool.cpp
  comparison.cpp
  eval.cpp
  explain.cpp
  gate.cpp
  judge.cpp
  replay.cpp
  stored_answer.cpp
  verdict.cpp)
target_link_libraries(
  poolcheck_suites
  PUBLIC poolcheck::formats poolcheck::generators poolcheck::reference poolcheck::targets
  PRIVATE fmt::fmt Threads::Threads)
foreach(runtime libtorch mindspore onnx-reference onnxruntime openvino tract)
  poolcheck_embed(poolcheck_suites baselines/${runtime}.json)
endforeach()

foreach(folder compare diagnosis fuzz gtest libfuzzer results run scan sweep)
  add_subdirectory(${folder})
endforeach()

poolcheck_tests(
  suites
  SOURCES tests/baseline_test.cpp tests/diagnosis_test.cpp tests/gate_test.cpp tests/joins_test.cpp tests/judge_test.cpp
          tests/plugin_gate_test.cpp tests/properties_test.cpp tests/replay_test.cpp tests/results_test.cpp
  NEEDS poolcheck_libtorch slips any_plan plan_example case_example)
if(POOLCHECK_TESTS)
  poolcheck_embed(suites_tests tests/golden/baseline.json)
endif()
