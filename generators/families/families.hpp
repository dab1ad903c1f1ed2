#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/core/plan.hpp"
#include "poolcheck/generators/aim.hpp"
#include "poolcheck/generators/draw.hpp"
#include "poolcheck/reference/family.hpp"

namespace poolcheck {

/// A case in the making: a family's generator adds the attributes, and says what shape fits them.
class Draft {
 public:
  Draft(Draw& draw, const OperatorVersion& version, Attributes& attributes)
      : draw_(draw), version_(version), attributes_(attributes) {}

  Draw& draw() { return draw_; }
  const std::string& op() const { return version_.op; }
  const OperatorVersion& version() const { return version_; }

  void set(const std::string& name, Attribute value);
  /// Leaves the attribute out where the version lacks it, and at times where it has its default.
  void set_optional(const std::string& name, Attribute value, bool is_default);
  /// For a list whose default is `usual` in every entry.
  void set_optional(const std::string& name, const std::vector<std::int64_t>& values,
                    std::int64_t usual);
  void set_optional(const std::string& name, const Scalar& value, const Scalar& usual);

  /// False where the version lacks the attribute.
  bool wants(std::string_view attribute, int percent);
  bool emphasises(Emphasis emphasis) const { return draw_.aim().emphasis == emphasis; }
  /// Whether a mode with explicit pads gets any.
  bool wants_pads(int percent);
  /// Of each SAME mode, where the other padding modes have 15 together.
  int weight_of_same() const { return emphasises(Emphasis::seams) ? 1 : 3; }
  /// False where the version lacks the attribute.
  bool wants_dilation(std::string_view attribute);
  /// A number of spatial axes that the target supports, `wish` if it does.
  std::int64_t supported_axes(std::int64_t wish);

 private:
  bool states(std::string_view name, bool is_default);

  Draw& draw_;
  const OperatorVersion& version_;
  Attributes& attributes_;
};

/// How one family spells its cases.
struct Speller {
  std::string_view family;
  /// Draws the attributes of a valid case, and returns the shape of its input.
  Shape (*draw_attributes)(Draft&);
  /// Replaces the padding, automatic or not, by the pads of `plan`.
  void (*set_pads)(Attributes&, const Plan& plan);
};

// Each is defined in the file of its name, and registered in families.cpp.
Speller onnx_speller();
Speller openvino_speller();
Speller torch_speller();
Speller mindspore_speller();
Speller tract_speller();

const Speller& speller_of(std::string_view family);

}  // namespace poolcheck
