#pragma once

#include <cstdint>

#include "poolcheck/core/plan.hpp"

// Size arithmetic that the families share. Whatever overflows 64 bits throws RuleBroken.
namespace poolcheck {

enum class Rounding { down, up };

/// For a positive divisor and any dividend.
std::int64_t divide(std::int64_t dividend, std::int64_t divisor, Rounding rounding);

/// From a window's first tap to its last: (kernel - 1) * dilation + 1.
std::int64_t extent(const Axis& axis);

/// The padded size less the extent. Negative where not even one window fits.
std::int64_t room(const Axis& axis);

/// round(room / stride) + 1, which may be 0 or less.
std::int64_t window_count(const Axis& axis, Rounding rounding);

/// How many of the axis's windows start at or past the end of the input.
std::int64_t late_windows(const Axis& axis);

/// Whether some window has a tap past the padded input.
bool has_overhang(const Axis& axis);
bool has_overhang(const Plan& plan);

/// Whether some axis has a pad that is not 0.
bool has_padding(const Plan& plan);
/// Whether some window has gaps between its taps.
bool has_dilation(const Plan& plan);
/// Whether the windows of some adaptive axis do not tile it.
bool has_uneven_windows(const Plan& plan);

/// The padding that ceil(input / stride) windows need. Negative where they leave input over.
std::int64_t same_padding(const Axis& axis);

/// The side that takes the odd cell of same padding.
enum class OddPad { end, begin };

/// Gives the axis ceil(input / stride) windows, and same_padding, clamped to 0, in two halves.
void pad_to_same(Axis& axis, OddPad odd_pad);

/// Makes every axis one window that covers it.
void make_global(Plan& plan);

/// Row-major over the dimensions of N, C, spatial axes from `first_dimension` on.
IndexNumbering row_major_numbering(const Plan& plan, std::int64_t first_dimension);

/// How many elements the output has.
std::int64_t output_count(const Plan& plan);

/// Throws unless the plan keeps the promise of Plan about 63 bits.
void check_ranges(const Plan& plan);

}  // namespace poolcheck
