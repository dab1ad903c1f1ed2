poolcheck_sources(poolcheck_reference condition.cpp counterexample.cpp discrepancy.cpp follow.cpp header.cpp
                  look.cpp proposals.cpp recipe.cpp recipe_writer.cpp runs.cpp size_ranges.cpp spell.cpp translation.cpp words.cpp)
