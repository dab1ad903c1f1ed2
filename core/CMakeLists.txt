poolcheck_library(core answer.cpp attribute.cpp element_type.cpp opset.cpp plan.cpp spelling.cpp tensor.cpp)

poolcheck_tests(core SOURCES tests/core_test.cpp)
