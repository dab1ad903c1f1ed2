poolcheck_sources(poolcheck_reports drawing.cpp findings.cpp markup.cpp matrix.cpp reach.cpp targets.cpp)
foreach(file finding.html report.css report.html report.js)
  poolcheck_embed(poolcheck_reports ${file})
endforeach()
