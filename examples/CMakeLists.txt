foreach(folder converters exec gtest kernels libfuzzer plugin python)
  add_subdirectory(${folder})
endforeach()
