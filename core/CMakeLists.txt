poolcheck_library(core answer.cpp attribute.cpp element_type.cpp opset.cpp plan.cpp spelling.cpp tensor.cpp
                  version.cpp)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS POOLCHECK_VERSION="${PROJECT_VERSION}")

poolcheck_tests(core INSTRUMENTED SOURCES tests/core_test.cpp tests/elements_test.cpp)
