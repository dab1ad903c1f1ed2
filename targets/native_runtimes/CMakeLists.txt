poolcheck_sources(
  poolcheck_targets
  library_search.cpp
  messages.cpp
  model_runtime.cpp
  native_runtimes.cpp
  onnxruntime.cpp
  openvino.cpp
  probe.cpp
  shared_library.cpp)

poolcheck_tests(native_runtimes SOURCES tests/loading_test.cpp tests/model_runtime_test.cpp tests/runtimes_test.cpp
                LIBRARIES poolcheck::targets poolcheck::formats)
