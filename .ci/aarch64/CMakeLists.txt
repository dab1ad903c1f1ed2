# optimized/ and its tests without the rest of poolcheck, whose libraries .ci/neon would otherwise
# need for AArch64 too.
cmake_minimum_required(VERSION 3.22)
project(poolcheck_aarch64 VERSION 0 LANGUAGES C CXX)
set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(POOLCHECK_TESTS ON)

# Debian's sources.
set(BUILD_GMOCK OFF CACHE BOOL "")
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
target_compile_options(gtest PRIVATE -O0)

find_package(Threads REQUIRED)
enable_testing()
include(GoogleTest)
include(${root}/cmake/components.cmake)
add_subdirectory(${root}/core core)
add_subdirectory(${root}/optimized optimized)
