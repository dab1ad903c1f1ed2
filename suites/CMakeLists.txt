poolcheck_library(
  suites
  baseline.cpp
  comparison.cpp
  eval.cpp
  findings.cpp
  gate.cpp
  judge.cpp
  ledger.cpp
  replay.cpp
  result.cpp
  runner.cpp
  stored_answer.cpp
  verdict.cpp)
target_link_libraries(
  poolcheck_suites
  PUBLIC poolcheck::formats poolcheck::generators poolcheck::reference poolcheck::targets
  PRIVATE fmt::fmt Threads::Threads)
poolcheck_embed(poolcheck_suites baselines/libtorch.json)

foreach(folder diagnosis fuzz gtest libfuzzer sweep)
  add_subdirectory(${folder})
endforeach()

poolcheck_tests(
  suites
  SOURCES tests/baseline_test.cpp tests/gate_test.cpp tests/judge_test.cpp tests/properties_test.cpp
  NEEDS poolcheck_libtorch)
