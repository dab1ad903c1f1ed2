poolcheck_sources(poolcheck_reports layers.cpp layers_json.cpp)
