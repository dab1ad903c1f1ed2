#pragma once

#include <string>

#include "poolcheck/core/case.hpp"
#include "poolcheck/formats/model_shapes.hpp"

namespace poolcheck {

/// The contents of a model's .xml and .bin files.
struct OpenVinoIr {
  std::string xml;
  std::string weights;  ///< Empty but for the output_shape of an adaptive pool.
};

/// An IR v11 model with one pooling layer, from the input "x" to the output "y", and to "indices"
/// if the case asks for them. It holds no input values, and no output sizes.
///
/// Attributes are written as the case spells them, valid or not; null means absent. Throws
/// InputError for a case of another family, and for an attribute that IR cannot hold.
OpenVinoIr openvino_ir(const Case& question, ModelShapes shapes = ModelShapes::fixed);

}  // namespace poolcheck
