#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/attribute.hpp"
#include "poolcheck/core/opset.hpp"
#include "poolcheck/core/tensor.hpp"

namespace poolcheck {

/// The size of an axis, as far as a model fixes it.
struct ModelSize {
  std::optional<std::int64_t> value;
  std::string symbol;  ///< What the model calls an open size. May be empty.

  bool operator==(const ModelSize&) const = default;
};

/// Nothing if even the rank is unknown.
using ModelShape = std::optional<std::vector<ModelSize>>;

/// Nothing unless every size is known.
std::optional<Shape> fixed_shape(const ModelShape& shape);
ModelShape model_shape(const Shape& shape);
/// "[batch, 3, ?, ?]", or "[...]" for an unknown rank.
std::string shape_text(const ModelShape& shape);

/// A Pad node whose output a pool reads.
struct FeedingPad {
  std::string name;
  std::string mode;             ///< As the model spells it: "constant", "reflect".
  std::optional<double> value;  ///< Of the mode "constant", if the model's files hold it.
  /// One for each axis of the input. Both are empty if the model's files do not hold them.
  Shape begins;
  Shape ends;

  bool operator==(const FeedingPad&) const = default;
};

/// A pooling node of a model, spelt as a case of its opset is.
struct PoolNode {
  std::string name;   ///< Its own, or else that of its output.
  std::string scope;  ///< The nodes and bodies around it, as in "if_1/then_branch". May be empty.
  Opset opset;
  std::string op;
  Attributes attributes;
  /// Why `attributes` is not complete, if it is not: "output_shape is computed at run time".
  std::string gap;
  bool indices = false;      ///< Whether anything reads its second output.
  std::string element_type;  ///< Such as "f32". Empty if unknown.
  ModelShape input;
  ModelShape output;  ///< What the file or ONNX's shape inference says, not the reference.
  std::optional<FeedingPad> pad;

  bool operator==(const PoolNode&) const = default;
};

}  // namespace poolcheck
