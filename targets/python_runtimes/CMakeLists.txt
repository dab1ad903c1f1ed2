poolcheck_sources(poolcheck_targets python_runtimes.cpp)

foreach(file mindspore_runtime.py onnx_model.py onnx_reference.py tract_runtime.py)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/poolcheck/runtimes/${file} COPYONLY)
endforeach()

poolcheck_tests(python_runtimes SOURCES tests/python_runtimes_test.cpp LIBRARIES poolcheck::formats NEEDS poolcheck)
if(TARGET python_runtimes_tests)
  target_include_directories(python_runtimes_tests PRIVATE ${PROJECT_BINARY_DIR}/include/targets)
endif()
