foreach(folder converters exec gtest libfuzzer plugin python)
  add_subdirectory(${folder})
endforeach()
