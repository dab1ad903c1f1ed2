add_test(
  NAME examples.python
  COMMAND poolcheck check --target python:pool.py:pool --cases 600
          --out ${CMAKE_CURRENT_BINARY_DIR}/out
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(examples.python PROPERTIES SKIP_REGULAR_EXPRESSION "cannot import numpy")
