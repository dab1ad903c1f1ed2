poolcheck_sources(poolcheck_reports comparison_text.cpp example_text.cpp reference_pages.cpp translation_json.cpp
                  translation_text.cpp)
