poolcheck_library(
  trials
  backend_tests.cpp
  contestant.cpp
  false_conditions.cpp
  hunt.cpp
  lawful_trial.cpp
  mutant.cpp
  right_names.cpp
  slips.cpp
  wrong_trial.cpp
  lawful/lawful.cpp
  lawful/styles.cpp
  lawful/variants.cpp
  runtime/channel_blocks.cpp
  runtime/common_windows.cpp
  runtime/import.cpp
  runtime/job.cpp
  runtime/reducer.cpp
  runtime/rows.cpp
  runtime/runtime.cpp
  runtime/shapes.cpp
  runtime/whole_planes.cpp
  runtime/wide_windows.cpp
  runtime/window_table.cpp)
target_link_libraries(poolcheck_trials PUBLIC poolcheck::suites PRIVATE fmt::fmt Threads::Threads)

add_executable(poolcheck-trials main.cpp)
target_link_libraries(poolcheck-trials PRIVATE poolcheck::trials poolcheck::cli fmt::fmt)
poolcheck_compile_options(poolcheck-trials)

add_subdirectory(readers)

poolcheck_tests(trials SOURCES tests/program_test.cpp tests/trials_test.cpp NEEDS poolcheck-trials)
