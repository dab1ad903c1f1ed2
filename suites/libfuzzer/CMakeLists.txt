poolcheck_sources(poolcheck_suites in_process.cpp)

poolcheck_library(libfuzzer harness.cpp mutation.cpp plugin_entry.cpp)
set_source_files_properties(plugin_entry.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(poolcheck_libfuzzer PUBLIC poolcheck::targets
                      PRIVATE poolcheck::suites fmt::fmt ${CMAKE_DL_LIBS})

set(POOLCHECK_FUZZ_CLANG "" CACHE FILEPATH "The clang that builds fuzzers in a project that uses GCC")

# Declares a libFuzzer program under ASan and UBSan. Only its own sources are instrumented.
function(poolcheck_add_fuzzer name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE poolcheck::libfuzzer m)
  set(flags -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF LINKER_LANGUAGE CXX)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    if(NOT POOLCHECK_FUZZ_CLANG)
      message(FATAL_ERROR "${name} needs clang: configure with -DPOOLCHECK_FUZZ_CLANG=/path/to/clang")
    endif()
    set(launcher ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/use-compiler ${POOLCHECK_FUZZ_CLANG})
    set_target_properties(${name} PROPERTIES C_COMPILER_LAUNCHER "${launcher}" CXX_COMPILER_LAUNCHER "${launcher}"
                          CXX_LINKER_LAUNCHER "${launcher}")
    target_link_options(${name} PRIVATE --driver-mode=g++)
    # A GCC with a root of its own, as conda's, has headers and libraries that clang does not find.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-sysroot OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(root)
      execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
      cmake_path(GET libgcc PARENT_PATH gcc_folder)
      list(APPEND flags --no-default-config --sysroot=${root} --gcc-install-dir=${gcc_folder})
      foreach(folder ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
        target_compile_options(${name} PRIVATE -idirafter${folder})
      endforeach()
      foreach(folder ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
        if(EXISTS ${folder}/libstdc++.so)
          target_link_options(${name} PRIVATE -L${folder} LINKER:-rpath,${folder})
        endif()
      endforeach()
    endif()
  endif()
  target_compile_options(${name} PRIVATE ${flags})
  target_link_options(${name} PRIVATE ${flags})
endfunction()

# It links the example plug-in, and calls the entry point without libFuzzer.
poolcheck_tests(libfuzzer SOURCES tests/harness_test.cpp LIBRARIES plan_example_object libfuzzer_example)
