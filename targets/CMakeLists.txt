poolcheck_library(
  targets
  channel.cpp
  installation.cpp
  layouts.cpp
  libtorch_adapter.cpp
  optimized_adapter.cpp
  processes.cpp
  reference_adapter.cpp
  registry.cpp
  target.cpp
  wire.cpp
  worker.cpp
  worker_context.cpp)
target_link_libraries(poolcheck_targets PUBLIC poolcheck::generators poolcheck::optimized
                      PRIVATE poolcheck::formats fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})

foreach(folder exec native_runtimes plugin python python_runtimes)
  add_subdirectory(${folder})
endforeach()

poolcheck_tests(targets SOURCES tests/targets_test.cpp LIBRARIES poolcheck::formats)
