#pragma once

#include <cstddef>

namespace poolcheck {

/// What a model says about the shape of its input.
enum class ModelShapes {
  fixed,
  /// The batch and the spatial sizes are left to each inference, as in most exported models.
  dynamic
};

inline bool is_left_open(ModelShapes shapes, std::size_t axis) {
  return shapes == ModelShapes::dynamic && axis != 1;
}

}  // namespace poolcheck
