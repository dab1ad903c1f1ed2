cmake_minimum_required(VERSION 3.22)
project(poolcheck VERSION 0.1.0 LANGUAGES C CXX)

option(POOLCHECK_CLI "Build the program, which needs libtorch and Boost" ${PROJECT_IS_TOP_LEVEL})
option(POOLCHECK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(POOLCHECK_WERROR "Treat compiler warnings as errors" OFF)
if(POOLCHECK_TESTS AND NOT POOLCHECK_CLI)
  message(FATAL_ERROR "The tests run the program: turn POOLCHECK_CLI on, or POOLCHECK_TESTS off")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The oracle is a loadable module, and links the static libraries below it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/components.cmake)

find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)
if(POOLCHECK_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

# In dependency order: a folder uses only those before it.
set(folders core formats reference optimized oracle generators targets suites reports cli)
if(NOT POOLCHECK_CLI)
  list(REMOVE_ITEM folders oracle cli)
endif()
foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()

if(POOLCHECK_TESTS)
  add_subdirectory(benchmarks)
  add_subdirectory(examples)
  add_subdirectory(trials)
endif()
