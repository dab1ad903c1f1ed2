#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/formats/models/pool_node.hpp"

namespace poolcheck {

/// One --input-shape.
struct InputShape {
  /// Of an input, or of a size that inputs share. Empty for the model's only input.
  std::string name;
  std::vector<ModelSize> sizes;  ///< One without a value stays as the model has it.
};

/// "image=1,3,224,224", "1x3x?x?" or "height=224". Throws InputError.
InputShape parse_input_shape(std::string_view text);

struct ModelInput {
  std::vector<std::string> names;  ///< At least one.
  ModelShape shape;
};

/// Sets open sizes of `inputs`, and those that bear the same symbol. Throws InputError for an
/// unknown name, and for a rank or size that the model fixes otherwise.
void fix_input_shapes(const std::vector<InputShape>& given, std::vector<ModelInput>& inputs);

}  // namespace poolcheck
