#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/core/tensor.hpp"

// Text and numbers as source code of Python and C++.
namespace poolcheck::reports {

/// ASCII only.
bool is_alphanumeric(char letter);

/// Bytes that are not UTF-8 become the surrogates that Python turns back into them for the system.
std::string python_string(std::string_view text);
std::string python_bytes(std::string_view bytes);

/// One literal. It holds a null byte as any other.
std::string cpp_string(std::string_view bytes);

std::string cpp_integer(std::int64_t value);

/// With a point or an exponent, or else "inf", "-inf" or "nan".
std::string real_literal(double value);

/// Lines that start with `marker`, and that no content of `text` can end or continue.
std::string comment(std::string_view marker, std::string_view text);

/// `items` and their commas between `open` and `close`: on one line if they are few, else on
/// indented lines of their own.
std::string bracketed(std::string_view open, const std::vector<std::string>& items,
                      std::string_view close, std::string_view indent);

/// "1, 3, 8, 8"
std::string comma_separated(const std::vector<std::int64_t>& numbers);

inline constexpr std::string_view kInputFile = "input.bin";

/// How a source file gets its input: as a list, as the few elements that are not zero, or from
/// kInputFile.
enum class InputForm { listed, sparse, file };
InputForm input_form(const Tensor& input);

/// Of an input that is InputForm::sparse. A negative zero is among them.
std::vector<std::int64_t> non_zero_positions(const Tensor& input);

std::string bytes_of(const Tensor& tensor);

}  // namespace poolcheck::reports
