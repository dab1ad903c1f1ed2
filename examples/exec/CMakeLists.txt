add_test(
  NAME examples.exec
  COMMAND poolcheck check --target "exec:python3 global_pool.py" --opset onnx --op GlobalMaxPool
          --op GlobalAveragePool --cases 1000 --out ${CMAKE_CURRENT_BINARY_DIR}/out
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
