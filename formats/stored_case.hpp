#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/case.hpp"

namespace poolcheck {

/// How an ONNX backend test's stored output relates to the output of its pool.
struct BackendComparison {
  double relative_tolerance = 1e-3;  ///< The defaults of ONNX's own test runner.
  double absolute_tolerance = 1e-7;
  /// The shape-only nodes after the pool. Each gives nothing if it cannot take the shape.
  std::vector<std::function<std::optional<Shape>(const Shape&)>> reshapes;
};

/// A case, and where it came from.
struct StoredCase {
  Case value;
  std::string place;  ///< "cases.jsonl:3"
  std::optional<BackendComparison> backend;
};

/// What was found under some paths.
struct StoredCases {
  std::vector<StoredCase> cases;
  std::int64_t models_without_pool = 0;
  std::vector<std::string> skipped;  ///< "place: reason", for backend tests that give no case.
};

}  // namespace poolcheck
