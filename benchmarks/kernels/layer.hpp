#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/case.hpp"

namespace poolcheck::bench {

/// A case whose input may come without values.
struct Layer {
  std::string group;  ///< The name of its file, without the ending.
  std::string place;  ///< "networks.jsonl:3"
  Case question;
  /// Set where the values are left to the benchmark. The case's input then gives only the type.
  std::optional<Shape> shape_to_fill;
};

/// Reads a case file, in which an input may leave out "data". Throws InputError.
std::vector<Layer> read_layers(const std::filesystem::path& file);

}  // namespace poolcheck::bench
