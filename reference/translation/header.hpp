#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/reference/lowering.hpp"

namespace poolcheck::translation {

/// In a header's shape: an axis that may have any size from 1.
inline constexpr std::int64_t kDynamic = -1;

/// A case without its data: a layer of a model.
struct Header {
  Opset opset;
  std::string op;
  Attributes attributes;
  bool indices = false;
  ElementType type = ElementType::f32;
  Shape shape;

  bool is_dynamic() const;
  /// The same layer on another input.
  Header at(Shape other) const;

  bool operator==(const Header&) const = default;
};

Header header_of(const Case& question);
Case case_of(const Header& header, Tensor input);

/// As for a case, at a cost that does not grow with the sizes. No axis is dynamic.
Lowering lower(const Header& header);

/// The open rules that touch a valid case whatever its data: those of its lowering, and the rule
/// for a window without a value.
std::vector<const Rule*> open_rules_of(const Lowering& lowering);

}  // namespace poolcheck::translation
