poolcheck_sources(poolcheck_reports arithmetic.cpp assets.cpp attributes.cpp drawing.cpp excerpt.cpp findings.cpp
                  focus.cpp geometry.cpp latitude.cpp layers.cpp markup.cpp matrix.cpp reach.cpp readings.cpp
                  reproduce.cpp targets.cpp)

include(assets.cmake)
poolcheck_page_assets(${CMAKE_CURRENT_BINARY_DIR}/assets.html
  web/base.css web/findings.css web/drawing.css web/tables.css
  web/findings.js web/drawing.js web/copying.js web/theme.js)
foreach(file ${CMAKE_CURRENT_BINARY_DIR}/assets.html web/finding.html web/findings.html web/report.html)
  poolcheck_embed(poolcheck_reports ${file})
endforeach()

poolcheck_tests(page SOURCES tests/drawing_test.cpp tests/page_test.cpp ../tests/samples.cpp
                LIBRARIES poolcheck::reports poolcheck::formats pugixml::pugixml)
if(POOLCHECK_TESTS)
  add_test(NAME page.browser COMMAND python3 -B -m unittest -v test_browser
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(page.browser PROPERTIES SKIP_REGULAR_EXPRESSION "run .ci/browser")
  set_property(TEST page.browser PROPERTY ENVIRONMENT POOLCHECK=$<TARGET_FILE:poolcheck>)
endif()
