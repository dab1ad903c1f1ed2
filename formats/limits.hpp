#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "poolcheck/core/tensor.hpp"

// What a reader refuses before it allocates. docs/formats.md lists them.
namespace poolcheck {

/// Of a JSON file, and of one value that comes through a pipe.
inline constexpr std::int64_t kMostJsonBytes = std::int64_t{4} << 30;
inline constexpr std::int64_t kMostBaselineBytes = std::int64_t{64} << 20;
/// Of a model without its weights, and of each file of an ONNX backend test.
inline constexpr std::int64_t kMostModelBytes = std::int64_t{1} << 30;
/// Of a string or a number.
inline constexpr std::int64_t kMostTokenBytes = std::int64_t{16} << 20;
inline constexpr std::size_t kDeepestNesting = 64;
/// Of one object. Each is compared with those before it.
inline constexpr std::int64_t kMostKeys = 4096;
inline constexpr std::size_t kHighestRank = 32;
/// Of a tensor, and so of a JSON array.
inline constexpr std::int64_t kMostTensorElements = std::int64_t{1} << 27;

// These throw InputError.

void check_rank(std::size_t rank);
/// The elements of a tensor of this shape.
std::int64_t checked_element_count(const Shape& shape);

/// "the limit of 64 MiB"
std::string byte_limit_text(std::int64_t bytes);

}  // namespace poolcheck
