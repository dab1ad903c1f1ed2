#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "poolcheck/formats/models/input_shapes.hpp"
#include "poolcheck/formats/models/pool_node.hpp"

namespace poolcheck {

/// What a scan needs of a model.
struct ModelPools {
  std::vector<PoolNode> pools;     ///< In the order in which they run.
  std::vector<std::string> notes;  ///< Sentences on what was passed over or stayed unknown.
};

struct ModelRequest {
  std::filesystem::path path;
  std::vector<InputShape> input_shapes;
  /// Built from onnx_shapes_main.cpp.
  std::filesystem::path onnx_shapes_program;
};

/// Reads an ONNX model or OpenVINO IR, whatever the file is called. The only other file that it
/// opens is the .bin of the same name beside IR. Throws an InputError that names file and cause.
ModelPools read_model(const ModelRequest& request);

}  // namespace poolcheck
