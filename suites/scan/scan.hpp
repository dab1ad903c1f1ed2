#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "poolcheck/formats/models/input_shapes.hpp"
#include "poolcheck/suites/runner.hpp"

namespace poolcheck {

struct ScanRequest {
  std::filesystem::path model;
  std::vector<InputShape> input_shapes;
  std::optional<Opset> to;  ///< With its version, if its family has any.
};

/// Reads the model, and says of each pooling layer what the rules alone can. Throws InputError.
Result scan_model(const ScanRequest& request);

/// `scanned`, with the verdicts of the targets on each distinct layer at its real shape.
Result run_layers(Result scanned, const Targets& targets, const RunOptions& options);

}  // namespace poolcheck
