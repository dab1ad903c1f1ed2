poolcheck_sources(poolcheck_suites assessment.cpp nodes.cpp open_rules.cpp running.cpp scan.cpp)
if(POOLCHECK_CLI)
  add_dependencies(poolcheck_suites poolcheck-onnx-shapes)
endif()
