#pragma once

// The vector kernels as plain function pointers. Each function below picks those of one Highway
// target, so the code that strings them together is compiled only once.

#include <cstddef>
#include <cstdint>

#include "poolcheck/optimized/planning/arithmetic.hpp"
#include "poolcheck/optimized/planning/division.hpp"
#include "poolcheck/optimized/planning/pass.hpp"

namespace poolcheck::optimized {

inline constexpr std::int64_t kVectorBytes = 4 * kMostLanes;

/// How far ahead of itself a kernel fetches a tensor that the cache does not hold.
inline constexpr std::int64_t kBytesAhead = 6144;
/// The most vectors that a kernel carries side by side.
inline constexpr int kMostVectors = 4;

/// Partial results. An extra is a signed integer of the size of a lane.
struct Cells {
  void* values = nullptr;
  void* extras = nullptr;
};

/// What a pass reads. The first has no extras.
struct Source {
  const void* values = nullptr;
  const void* extras = nullptr;
};

/// Consecutive rows for a kernel to reduce.
struct Rows {
  Source from;
  Cells to;
  std::int64_t count;
  std::int64_t from_cells;
  std::int64_t to_cells;
  void* spare;  ///< For a scan: kMostVectors aligned vectors for each entry of a group.
  /// How many bytes ahead to fetch, on a side that is a large tensor. Otherwise 0.
  std::int64_t input_ahead = 0;
  std::int64_t output_ahead = 0;
};

template <class Table>
using Reduce = void (*)(const Table& table, const Rows& rows);

/// Each reads outside its rows only as far as Pass::reach(). A slide alone writes outside them: it
/// rewrites up to a vector past the end.
struct Reductions {
  Reduce<Columns> element_columns = nullptr;  ///< If Arithmetic::reads_elements().
  Reduce<Columns> columns = nullptr;
  Reduce<Scan> scan = nullptr;
  Reduce<Slide> slide = nullptr;
  Reduce<Stencil> stencil = nullptr;
  Reduce<Ribbon> ribbon = nullptr;
  Reduce<Fold> fold = nullptr;
  std::int64_t lane_count = 0;
};

/// Has no kernels if `arithmetic` is a quick maximum that this machine cannot offer.
Reductions maximum_kernels(std::int64_t target, const Arithmetic& arithmetic);
Reductions indexed_maximum_kernels(std::int64_t target, const Arithmetic& arithmetic);
Reductions sum_kernels(std::int64_t target, const Arithmetic& arithmetic);

/// `rows` runs of `length` cells, which start a step apart on either side.
struct Patch {
  std::int64_t rows;
  std::int64_t length;
  std::int64_t from_step = length;
  std::int64_t to_step = length;
};

using Convert = void (*)(const void* from, void* to, Patch patch);

/// Floats round to nearest even. An integer average wraps, and a maximum saturates so that an empty
/// window gives the lowest element.
struct Conversions {
  Convert widen;   ///< Elements to lanes.
  Convert narrow;  ///< Lanes to elements.
};

Conversions conversions(std::int64_t target, const Arithmetic& arithmetic);

/// `from` may be `to`.
using Power = void (*)(const void* from, void* to, std::int64_t count, double p);
/// Divides the sums of `planes` planes in place.
using Divide = void (*)(const Division& division, std::int64_t planes, Cells sums);

struct Scalings {
  Power power = nullptr;  ///< x^p or |x|^p
  Power root = nullptr;   ///< x^(1/p)
  Divide divide = nullptr;
};

/// For sums.
Scalings scalings(std::int64_t target, const Arithmetic& arithmetic);
Divide wide_division(IntegerRounding rounding);

/// The transposed side has room for kMostLanes more positions. Rows may be read a vector too far.
struct Transpositions {
  /// From up to kMostLanes rows of `length` cells to `length` positions of kMostLanes cells.
  void (*to_lanes)(const void* from, void* to, std::int64_t rows, std::int64_t length);
  void (*to_rows)(const void* from, void* to, std::int64_t rows, std::int64_t length);
};

/// Turns indices within a tile into the caller's, by adding `base`, and `step` for each cell along
/// a run. A negative one becomes -1.
using WriteIndices = void (*)(const void* from, void* to, Patch patch, std::int64_t base,
                              std::int64_t step);

struct Rearrangements {
  Transpositions transpositions;
  WriteIndices write_indices;
};

Rearrangements rearrangements(std::int64_t target, ElementType lane, ElementType index);

}  // namespace poolcheck::optimized
