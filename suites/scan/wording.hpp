#pragma once

#include <string>

#include "poolcheck/core/case.hpp"

// How a scan spells layers for people.
namespace poolcheck {

/// "ceil_mode=1 kernel_shape=[3,3]"
std::string attributes_text(const Attributes& attributes);

/// "onnx:22 MaxPool ceil_mode=1 kernel_shape=[3,3]"
std::string layer_spelling(const Case& layer);

}  // namespace poolcheck
