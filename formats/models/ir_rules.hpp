#pragma once

#include <optional>
#include <vector>

#include "poolcheck/formats/models/ir.hpp"

namespace poolcheck::models {

/// The shape that all outputs of `layer` have, if its type is among the common ones of vision
/// models and enough is known. Each size of `inputs` is kOpenSize or fits in 32 bits.
std::optional<Shape> ir_output_shape(const IrLayer& layer, const std::vector<IrValue>& inputs);

/// The elements of its first output, for the layers that models compute shapes with.
std::optional<std::vector<Number>> ir_output_elements(const IrLayer& layer,
                                                      const std::vector<IrValue>& inputs);

}  // namespace poolcheck::models
