#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/reference/padding_mode.hpp"
#include "poolcheck/reference/translation/header.hpp"

// What attributes appear to say, in no opset's words. A look holds no rule: what it means in an
// opset is known only once it is spelt there and lowered.
namespace poolcheck::translation {

struct Look {
  enum class Kind { windowed, global, adaptive };
  using Padding = PaddingMode;  ///< For outside programs that use this name.
  /// ceil_torch is OpenVINO's second word for rounding up.
  enum class Rounds { floor, ceil, ceil_torch };

  Kind kind = Kind::windowed;
  Reduction reduction = Reduction::maximum;
  ElementType type = ElementType::f32;
  Shape shape;
  Layout layout = Layout::planar;
  bool has_batch_axis = true;
  /// Kernel, stride, dilation and given pads; the output size if adaptive; the input size if
  /// global.
  std::vector<Axis> axes;
  PaddingMode padding = PaddingMode::given;
  Rounds rounds = Rounds::floor;

  bool counts_padding = false;
  std::optional<std::int64_t> divisor;
  double p = 2;

  bool indices = false;
  bool column_major = false;
  std::int64_t index_axis = 0;
  ElementType index_type = ElementType::i64;

  // These two have no neutral value, so they are written unless they are left to the default.
  bool omits_strides = false;
  bool omits_counting = false;
};

/// Of a valid `header`, whose principal plan at some size is `plan`.
Look look_of(const Header& header, const Plan& plan);

struct Spelling {
  Header header;                  ///< It may be invalid.
  std::vector<std::string> lost;  ///< What the opset has no word for.
};

/// Nothing if the opset has no operator of that look.
std::optional<Spelling> spell(const Look& look, const Opset& opset);

/// "Lp pool", "adaptive maximum with 4 spatial axes"
std::string operator_phrase(const Look& look);

}  // namespace poolcheck::translation
