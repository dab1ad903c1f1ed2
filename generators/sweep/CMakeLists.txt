poolcheck_sources(poolcheck_generators box.cpp frame.cpp markers.cpp modes.cpp sweep.cpp)
target_link_libraries(poolcheck_generators PRIVATE Threads::Threads)
