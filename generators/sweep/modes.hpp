#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/core/attribute.hpp"
#include "poolcheck/core/plan.hpp"
#include "poolcheck/generators/sweep/box.hpp"
#include "poolcheck/reference/family.hpp"

// What a sweep must know of each family: its modes, and how it spells a geometry.
namespace poolcheck::sweep {

/// Which pads a case can state.
enum class Padding { none, equal, each_side };

/// A setting of the attributes that decide where windows lie, and whether they are valid.
struct WindowMode {
  Attributes attributes;
  Padding padding = Padding::none;
  Layout layout = Layout::planar;
};

/// A setting of those that decide the divisor or the indices.
struct ResultMode {
  Attributes attributes;
  bool indices = false;
};

struct Dialect {
  std::string_view family;
  // The attributes that list a size for each axis. An operator without `kernel` or `output` is
  // a global pool.
  std::string kernel, stride, dilation, output;
  Box::Range (*ranks)(const OperatorVersion&);
  std::vector<WindowMode> (*window_modes)(const OperatorVersion&);
  std::vector<ResultMode> (*result_modes)(const OperatorVersion&, std::int64_t rank);
  /// Adds what the four lists do not say.
  void (*finish)(const OperatorVersion&, Padding, const std::vector<Axis>&, Attributes&);
  /// Attributes that change no window, divisor or numbering, with values that take turns.
  Attributes rotating;

  void spell(const OperatorVersion& version, Padding padding, const std::vector<Axis>& axes,
             Attributes& attributes) const;
};

const Dialect& dialect_of(std::string_view family);

}  // namespace poolcheck::sweep
