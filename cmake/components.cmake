# How a folder becomes a library, and its tests a test program.

if(POOLCHECK_SANITIZERS)
  add_link_options($<$<LINK_LANGUAGE:CXX>:-fsanitize=${POOLCHECK_SANITIZERS}>)
  # Or each start relocates a million of UBSan's source locations, and each fork maps them.
  add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # A shared runtime looks up its thread's state for each allocation. Modules use the program's.
    add_link_options(-static-libasan -static-libubsan
                     LINKER:--export-dynamic-symbol=__asan_*,--export-dynamic-symbol=__ubsan_*
                     LINKER:--export-dynamic-symbol=__sanitizer_*)
  endif()
endif()

function(poolcheck_instrument target)
  if(NOT POOLCHECK_SANITIZERS)
    return()
  endif()
  # Quick code takes half as long again to compile, which pays only where the tests spend their time.
  set(flags -O1)
  if(NOT target MATCHES "^poolcheck_(core|reference|generators|suites|trials)$")
    set(shortcuts --param=asan-instrumentation-with-call-threshold=0 -fira-region=one -fno-tree-pta)
    set(flags -Og "$<$<CXX_COMPILER_ID:GNU>:${shortcuts}>")
  endif()
  # The tests run with that check off.
  list(APPEND flags $<$<CXX_COMPILER_ID:GNU>:--param=asan-use-after-return=0>)
  # GCC's warnings that follow the flow of data are unreliable in instrumented code.
  list(APPEND flags -UNDEBUG -fsanitize=${POOLCHECK_SANITIZERS} -fno-sanitize-recover=all -Wno-error)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()

function(poolcheck_compile_options target)
  # Contracting a*b+c would make generated cases and reference answers differ between machines.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -ffp-contract=off
                                           -Wno-missing-field-initializers)
  # Without it, position-independent code inlines no function that another file could call.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(POOLCHECK_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  get_target_property(is_tests ${target} POOLCHECK_IS_TESTS)
  if(NOT is_tests)
    poolcheck_instrument(${target})
  endif()
endfunction()

# Adds sources to `target`. In a unity build those of one folder are compiled together, and with
# POOLCHECK_WHOLE_LIBRARIES all of a library, so names in their unnamed namespaces must differ.
function(poolcheck_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  get_target_property(type ${target} TYPE)
  foreach(source ${ARGN})
    get_filename_component(path ${source} ABSOLUTE)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(POOLCHECK_WHOLE_LIBRARIES AND type MATCHES _LIBRARY)
      set(group whole)
    endif()
    target_sources(${target} PRIVATE ${path})
    set_source_files_properties(${path} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Declares poolcheck::<name> from the current folder. Its headers are spelt
# "poolcheck/<name>/file.hpp" and are visible only to targets that link it, so an include
# against the direction of the dependencies does not compile.
function(poolcheck_library name)
  add_library(poolcheck_${name} STATIC)
  poolcheck_sources(poolcheck_${name} ${ARGN})
  add_library(poolcheck::${name} ALIAS poolcheck_${name})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root}/poolcheck)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/poolcheck/${name} SYMBOLIC)
  target_include_directories(poolcheck_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
  target_compile_features(poolcheck_${name} PUBLIC cxx_std_20)
  poolcheck_compile_options(poolcheck_${name})
  if(POOLCHECK_TESTS)
    # The linker keeps the first copy of an inline function. In a test program that must be the
    # library's, as the tests' own is not optimised and may not be instrumented.
    set(first LINKER:--whole-archive,$<TARGET_FILE:poolcheck_${name}>,--no-whole-archive)
    target_link_options(poolcheck_${name} INTERFACE
                        $<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:POOLCHECK_IS_TESTS>>:${first}>>)
  endif()
endfunction()

# Declares the program <name>_tests, with one CTest test for each GoogleTest test. Sanitizers
# leave the tests' own code alone, so that ccache has it from the plain build. INSTRUMENTED is for
# tests of code in headers, of which the libraries may have no copy.
function(poolcheck_tests name)
  if(NOT POOLCHECK_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg INSTRUMENTED "" "SOURCES;LIBRARIES;NEEDS")
  add_executable(${name}_tests)
  poolcheck_sources(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE $<TARGET_NAME_IF_EXISTS:poolcheck::${name}> ${arg_LIBRARIES}
                                              GTest::gtest_main)
  set_target_properties(${name}_tests PROPERTIES POOLCHECK_IS_TESTS ON)
  poolcheck_compile_options(${name}_tests)
  # Protobuf poisons the unused part of a message on the stack, which only an instrumented frame undoes.
  if(arg_INSTRUMENTED OR poolcheck_onnx_proto IN_LIST arg_LIBRARIES)
    poolcheck_instrument(${name}_tests)
  endif()
  # Test bodies cost far more to optimise than to run.
  target_compile_options(${name}_tests PRIVATE -O0)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(arg_NEEDS)
    add_dependencies(${name}_tests ${arg_NEEDS})
  endif()
  gtest_discover_tests(${name}_tests TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# Lets `target` write `#include "<file name>.inc"` to get the file's text as a string literal.
function(poolcheck_embed target file)
  get_filename_component(path ${file} ABSOLUTE)
  get_filename_component(file_name ${file} NAME)
  file(READ ${path} text)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${file_name}.inc
       CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
