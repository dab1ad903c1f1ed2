poolcheck_sources(poolcheck_reports bug_report.cpp folder.cpp gtest_calls.cpp gtest_case.cpp literals.cpp
                  manifest.cpp model_files.cpp python_parts.cpp python_script.cpp reproducers.cpp
                  right_answers.cpp exhibit.cpp)
foreach(part checking libtorch onnxruntime openvino own_kernel plugin types)
  poolcheck_embed(poolcheck_reports gtest/${part}.in)
endforeach()
foreach(module call_evaluator call_function call_mindspore call_onnxruntime call_openvino call_program
               call_torch call_tract checking each_layout ir_models one_node)
  poolcheck_embed(poolcheck_reports python/${module}.py)
endforeach()
poolcheck_embed(poolcheck_reports ${PROJECT_SOURCE_DIR}/targets/python/poolcheck/__init__.py)
