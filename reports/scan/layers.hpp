#pragma once

#include <string>

#include "poolcheck/suites/result.hpp"

// The layers of a scan in each report. All are empty for a result of another kind.
namespace poolcheck::reports {

/// "f32 [1, 64, 112, 112] -> [1, 64, 56, 56]"
std::string shapes_text(const PoolNode& node);

/// "2 hazards in 14 pooling layers"
std::string layers_headline(const Result& result);

/// What is known of one layer and said of it, as lines of raw text: the body of its JUnit test.
std::string layer_text(const Layer& layer);

/// Whole lines that are safe to print.
std::string layers_terminal(const Result& result, bool colour);

/// A section with a heading of level 3, in which users' text stays text.
std::string layers_markdown(const Result& result);

}  // namespace poolcheck::reports
