# What `cmake --install` and CPack copy; see docs/install.md. The folders are always bin/, include/, lib/
# and share/, since the program finds its parts from where it is.

include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/poolcheck)

# Installs libraries as poolcheck-<part>.cmake, which poolcheck-config.cmake loads.
function(poolcheck_export part)
  foreach(name ${ARGN})
    set_target_properties(poolcheck_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS poolcheck_${name} EXPORT poolcheck-${part} ARCHIVE DESTINATION lib COMPONENT development)
  endforeach()
  install(EXPORT poolcheck-${part} NAMESPACE poolcheck:: DESTINATION ${package_folder} COMPONENT development)
endfunction()

function(poolcheck_install_headers folder)
  install(FILES ${ARGN} DESTINATION include/poolcheck/${folder} COMPONENT development)
endfunction()

# Not through install(TARGETS), which pads the built file's search path with empty entries, and so
# would let it load libraries from the working directory.
function(poolcheck_install_binary target folder component)
  install(PROGRAMS $<TARGET_FILE:${target}> DESTINATION ${folder} COMPONENT ${component})
  if(CMAKE_STRIP)
    install(CODE "if(CMAKE_INSTALL_DO_STRIP)
                    execute_process(COMMAND [==[${CMAKE_STRIP}]==] --strip-unneeded
                                    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}/$<TARGET_FILE_NAME:${target}>\"
                                    COMMAND_ERROR_IS_FATAL ANY)
                  endif()"
            COMPONENT ${component})
  endif()
  if(NOT POOLCHECK_BUNDLE OR CMAKE_CROSSCOMPILING)
    return()
  endif()
  # Unused where it is built, but it makes room for the same entry in the installed file.
  set(search_path "$ORIGIN/../lib/poolcheck")
  set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${search_path})
  install(CODE "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bundle.cmake]==])
                poolcheck_bundle([==[$<TARGET_FILE:${target}>]==] ${folder} [==[${search_path}]==])"
          COMPONENT ${component})
endfunction()

poolcheck_export(kernels core optimized)
target_include_directories(poolcheck_core INTERFACE $<INSTALL_INTERFACE:include>)
install(DIRECTORY core DESTINATION include/poolcheck COMPONENT development
        FILES_MATCHING PATTERN *.hpp REGEX /core/tests$ EXCLUDE)
poolcheck_install_headers(optimized optimized/pool.hpp optimized/thread_pool.hpp)

if(NOT POOLCHECK_KERNELS_ONLY)
  poolcheck_export(plugin plugin)
  # A folder of its own, as it is spelt <poolcheck_plugin.h>.
  target_include_directories(poolcheck_plugin INTERFACE $<INSTALL_INTERFACE:include/poolcheck/plugin>)
  poolcheck_install_headers(plugin targets/plugin/include/poolcheck_plugin.h)

  # What the two bindings link. Of its headers their users need only those of a Kernel.
  poolcheck_export(suites onnx_proto formats reference generators targets suites)
  poolcheck_install_headers(targets/plugin targets/plugin/kernel.hpp targets/plugin/c_kernel.hpp)

  poolcheck_export(libfuzzer libfuzzer)
  poolcheck_install_headers(libfuzzer suites/libfuzzer/harness.hpp)
  install(FILES cmake/add_fuzzer.cmake DESTINATION ${package_folder} COMPONENT development)
  install(PROGRAMS cmake/use-compiler DESTINATION ${package_folder} COMPONENT development)
endif()

if(TARGET poolcheck_gtest)
  poolcheck_export(gtest gtest)
  poolcheck_install_headers(gtest suites/gtest/conformance.hpp)
endif()

configure_package_config_file(cmake/poolcheck-config.cmake.in package/poolcheck-config.cmake
                              INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO
                              NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/poolcheck-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/poolcheck-config.cmake
              ${PROJECT_BINARY_DIR}/package/poolcheck-config-version.cmake
        DESTINATION ${package_folder} COMPONENT development)
install(FILES LICENSE DESTINATION share/doc/poolcheck COMPONENT development)

if(TARGET poolcheck)
  # So that building the program, as ./run does, builds all that is installed.
  foreach(binding poolcheck_gtest poolcheck_libfuzzer)
    if(TARGET ${binding})
      add_dependencies(poolcheck ${binding})
    endif()
  endforeach()
  poolcheck_install_binary(poolcheck bin program)
  poolcheck_install_binary(poolcheck-onnx-shapes lib program)
  poolcheck_install_binary(poolcheck_libtorch lib libtorch)

  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/poolcheck DESTINATION share COMPONENT program
          PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY suites/baselines DESTINATION share/poolcheck COMPONENT program)
  install(FILES cli/shells/poolcheck.bash RENAME poolcheck DESTINATION share/bash-completion/completions
          COMPONENT program)
  install(FILES cli/shells/poolcheck.zsh RENAME _poolcheck DESTINATION share/zsh/site-functions COMPONENT program)
  install(FILES cli/shells/poolcheck.fish DESTINATION share/fish/vendor_completions.d COMPONENT program)
  install(FILES LICENSE README.md DESTINATION share/doc/poolcheck COMPONENT program)
  install(DIRECTORY docs examples DESTINATION share/doc/poolcheck COMPONENT program
          PATTERN __pycache__ EXCLUDE REGEX "/examples/[^/]+/tests$" EXCLUDE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME poolcheck-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A conformance tester for pooling operators")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  # One archive, of whichever components CPACK_COMPONENTS_ALL names.
  set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
  set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
  # A source archive would hold the environments and the build.
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "/\\.env[^/]*(/|$)" "^${PROJECT_SOURCE_DIR}/build[^/]*/" /poolcheck-out/)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
