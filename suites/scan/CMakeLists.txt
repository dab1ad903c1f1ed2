poolcheck_sources(poolcheck_suites assessment.cpp nodes.cpp open_rules.cpp running.cpp scan.cpp)
if(POOLCHECK_CLI)
  add_dependencies(poolcheck_suites poolcheck-onnx-shapes)
endif()

poolcheck_tests(scan SOURCES tests/ir_test.cpp tests/onnx_test.cpp tests/scan_test.cpp
                LIBRARIES poolcheck::reports poolcheck_onnx_proto fmt::fmt NEEDS poolcheck)
if(TARGET scan_tests)
  target_compile_definitions(scan_tests PRIVATE POOLCHECK_PROGRAM="$<TARGET_FILE:poolcheck>")
endif()
