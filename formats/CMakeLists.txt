poolcheck_library(formats case_json.cpp json.cpp json_stream.cpp tensor_json.cpp)
target_link_libraries(poolcheck_formats PUBLIC poolcheck::core nlohmann_json::nlohmann_json PRIVATE fmt::fmt)
