#include "poolcheck/formats/models/onnx.hpp"

namespace poolcheck::models {

// Shape inference is ONNX's code in a process of its own, and starting that would take nearly all
// the time. The fuzzer can state any shapes in the model itself.
std::optional<std::string> infer_shapes(onnx::ModelProto& /*model*/,
                                        const std::filesystem::path& /*program*/) {
  return std::nullopt;
}

}  // namespace poolcheck::models
