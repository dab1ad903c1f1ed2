find_package(pugixml REQUIRED)

poolcheck_library(reports commands.cpp digest.cpp explanation.cpp html.cpp junit.cpp lean_json.cpp
                  progress.cpp report_files.cpp results_json.cpp results_reader.cpp terminal.cpp text.cpp
                  page/drawing.cpp page/findings.cpp page/markup.cpp page/matrix.cpp page/reach.cpp page/targets.cpp)
target_link_libraries(poolcheck_reports PUBLIC poolcheck::suites
                      PRIVATE poolcheck::formats fmt::fmt pugixml::pugixml)
# Reports are rendered once a run, so optimising harder would only slow the build.
target_compile_options(poolcheck_reports PRIVATE -Og)
foreach(file finding.html report.css report.html report.js)
  poolcheck_embed(poolcheck_reports page/${file})
endforeach()

poolcheck_tests(reports
  SOURCES tests/console_test.cpp tests/documents_test.cpp tests/results_json_test.cpp
          tests/samples.cpp tests/system_test.cpp
  LIBRARIES poolcheck::formats pugixml::pugixml)
if(POOLCHECK_TESTS)
  poolcheck_embed(reports_tests tests/golden/first-release.json)
  poolcheck_embed(reports_tests tests/golden/results.json)
  poolcheck_embed(reports_tests tests/golden/summary.txt)
endif()
