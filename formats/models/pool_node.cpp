#include "poolcheck/formats/models/pool_node.hpp"

namespace poolcheck {

std::optional<Shape> fixed_shape(const ModelShape& shape) {
  if (!shape) return std::nullopt;
  Shape sizes;
  for (const ModelSize& size : *shape) {
    if (!size.value) return std::nullopt;
    sizes.push_back(*size.value);
  }
  return sizes;
}

ModelShape model_shape(const Shape& shape) {
  std::vector<ModelSize> sizes;
  for (const std::int64_t size : shape) sizes.push_back({size});
  return sizes;
}

std::string shape_text(const ModelShape& shape) {
  if (!shape) return "[...]";
  std::string text;
  for (const ModelSize& size : *shape) {
    if (!text.empty()) text += ", ";
    if (size.value) {
      text += std::to_string(*size.value);
    } else {
      text += size.symbol.empty() ? "?" : size.symbol;
    }
  }
  return "[" + text + "]";
}

}  // namespace poolcheck
