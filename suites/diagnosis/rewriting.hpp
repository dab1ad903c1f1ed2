#pragma once

#include <string>
#include <string_view>

#include "poolcheck/suites/diagnosis/cause.hpp"

// Reading and changing a valid case without regard to its opset. A change that the operator's
// version cannot spell does nothing.
namespace poolcheck {

/// In lower case. Empty unless the case gives the attribute as a string.
std::string word_of(const Case& question, std::string_view attribute);
Modes modes_of(const Case& question);

bool takes(const Case& question, std::string_view attribute);
void set_scalar(Case& question, const std::string& attribute, const Scalar& value);
void set_ceil(Case& question, bool rounds_up);
void set_padding(Case& question, PaddingMode padding);

/// Gives the case the kernel, the stride or the dilation of `axes`.
void set_field(Case& question, std::int64_t Axis::* field, const std::vector<Axis>& axes);
/// Gives the case the pads of `axes`, whatever its padding mode.
void set_pads(Case& question, const std::vector<Axis>& axes);

/// `value`, truncated and saturated if `type` is an integer type. NaN then becomes 0.
Number fitted_to(ElementType type, Number value);

/// Gives the input the sizes of `plan` and the type `type`, and fills it with its old values over
/// and over.
void set_input(Case& question, const Plan& plan, ElementType type);

}  // namespace poolcheck
