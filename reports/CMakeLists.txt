find_package(pugixml REQUIRED)

poolcheck_library(reports commands.cpp digest.cpp draft.cpp explanation.cpp html.cpp junit.cpp lean_json.cpp
                  markdown.cpp next_step.cpp progress.cpp report_files.cpp results_json.cpp results_reader.cpp
                  summary.cpp terminal.cpp text.cpp)
target_link_libraries(poolcheck_reports PUBLIC poolcheck::suites
                      PRIVATE poolcheck::formats fmt::fmt pugixml::pugixml)
# Reports are rendered once a run, so optimising harder would only slow the build.
target_compile_options(poolcheck_reports PRIVATE -Og)
foreach(folder compare page reproducers scan)
  add_subdirectory(${folder})
endforeach()

poolcheck_tests(reports
  SOURCES tests/console_test.cpp tests/documents_test.cpp tests/results_json_test.cpp
          tests/samples.cpp tests/summary_test.cpp tests/system_test.cpp
          reproducers/tests/files_test.cpp reproducers/tests/folder_test.cpp
          reproducers/tests/right_answers_test.cpp
  LIBRARIES poolcheck::formats pugixml::pugixml)
if(POOLCHECK_TESTS)
  poolcheck_embed(reports_tests tests/golden/first-release.json)
  poolcheck_embed(reports_tests tests/golden/results.json)
  poolcheck_embed(reports_tests tests/golden/summary.txt)
endif()
