# All that a plug-in needs: the C header.
add_library(poolcheck_plugin INTERFACE)
add_library(poolcheck::plugin ALIAS poolcheck_plugin)
target_include_directories(poolcheck_plugin INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

poolcheck_sources(poolcheck_targets c_kernel.cpp c_views.cpp examination.cpp fault_trap.cpp guarded_buffer.cpp
                  guarded_call.cpp kernel.cpp plugin_targets.cpp poison.cpp)
target_link_libraries(poolcheck_targets PUBLIC poolcheck::plugin)

# Declares build/lib/plugins/<name>.so, in strict C99.
function(poolcheck_c_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE poolcheck::plugin m)
  poolcheck_compile_options(${name})
  target_compile_options(${name} PRIVATE -Wpedantic)
  set_target_properties(${name} PROPERTIES PREFIX "" C_STANDARD 99 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
                        UNITY_BUILD OFF LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/plugins)
endfunction()

if(POOLCHECK_TESTS)
  poolcheck_c_plugin(slips tests/slips.c)
  poolcheck_c_plugin(any_plan tests/any_plan.c)
  poolcheck_c_plugin(no_entry tests/no_entry.c)
  poolcheck_tests(plugin SOURCES tests/kernel_test.cpp tests/plugin_test.cpp LIBRARIES poolcheck::targets poolcheck::formats
                  NEEDS no_entry plan_example)
endif()
