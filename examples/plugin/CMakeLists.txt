poolcheck_c_plugin(plan_example plan_example.c)
poolcheck_c_plugin(case_example case_example.c)

# For the tests that link a plug-in instead of loading it.
add_library(plan_example_object OBJECT plan_example.c)
target_link_libraries(plan_example_object PUBLIC poolcheck::plugin)
