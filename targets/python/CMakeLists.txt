poolcheck_sources(poolcheck_targets python_targets.cpp)

foreach(file serve.py poolcheck/__init__.py poolcheck/_serve.py poolcheck/_transport.py poolcheck/py.typed)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/poolcheck/python/${file} COPYONLY)
endforeach()
