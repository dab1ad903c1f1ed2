poolcheck_library(
  targets
  answer_buffer.cpp
  channel.cpp
  host.cpp
  installation.cpp
  keeper.cpp
  layouts.cpp
  libtorch_adapter.cpp
  memory_watch.cpp
  optimized_adapter.cpp
  processes.cpp
  processor.cpp
  recycling.cpp
  reference_adapter.cpp
  registry.cpp
  target.cpp
  target_output.cpp
  wire.cpp
  worker.cpp
  worker_context.cpp
  worker_process.cpp)
target_link_libraries(poolcheck_targets PUBLIC poolcheck::generators poolcheck::optimized
                      PRIVATE poolcheck::formats fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})

# For poolcheck's own programs, never for a library.
add_library(poolcheck_recycling_new OBJECT EXCLUDE_FROM_ALL recycling_new.cpp)
target_link_libraries(poolcheck_recycling_new PRIVATE poolcheck::targets)
poolcheck_compile_options(poolcheck_recycling_new)

foreach(folder exec native_runtimes plugin python python_runtimes)
  add_subdirectory(${folder})
endforeach()

poolcheck_tests(
  targets INSTRUMENTED
  SOURCES tests/exec_test.cpp tests/isolation_test.cpp tests/optimized_reach_test.cpp tests/python_test.cpp
          tests/recycling_test.cpp tests/targets_test.cpp
  LIBRARIES poolcheck::formats
  NEEDS poolcheck)
