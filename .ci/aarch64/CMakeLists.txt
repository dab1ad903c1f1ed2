# The kernels and their tests, added as a project of one's own would add them.
cmake_minimum_required(VERSION 3.22)
project(poolcheck_aarch64 LANGUAGES C CXX)

# Debian's sources.
set(BUILD_GMOCK OFF CACHE BOOL "")
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
target_compile_options(gtest PRIVATE -O0)

set(POOLCHECK_KERNELS_ONLY ON)
set(POOLCHECK_TESTS ON)
add_subdirectory(../.. poolcheck)
