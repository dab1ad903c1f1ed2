poolcheck_sources(
  poolcheck_targets
  answer_reader.cpp
  child_program.cpp
  exec_targets.cpp
  greeting.cpp
  plan_json.cpp
  program_target.cpp)
