poolcheck_library(
  targets
  channel.cpp
  libtorch_adapter.cpp
  optimized_adapter.cpp
  reference_adapter.cpp
  registry.cpp
  target.cpp
  wire.cpp
  worker.cpp)
target_link_libraries(poolcheck_targets PUBLIC poolcheck::core poolcheck::optimized
                      PRIVATE poolcheck::reference fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})

poolcheck_tests(targets SOURCES tests/targets_test.cpp LIBRARIES poolcheck::formats)
