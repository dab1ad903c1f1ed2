poolcheck_sources(poolcheck_reports layers.cpp layers_json.cpp)

poolcheck_tests(scan SOURCES tests/ir_test.cpp tests/onnx_test.cpp tests/scan_test.cpp
                LIBRARIES poolcheck::reports poolcheck_onnx_proto fmt::fmt NEEDS poolcheck)
