#pragma once

// The tables that the kernels walk. Offsets and lengths count cells, which are elements or lanes.

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "poolcheck/optimized/planning/windows.hpp"

namespace poolcheck::optimized {

/// The most lanes of 32 bits in a vector. Costs are reckoned with it, so that every instruction
/// set takes the same route.
inline constexpr std::int64_t kMostLanes = 16;

inline constexpr int kCacheLine = 64;

/// For tables of vectors, since a load across two cache lines takes twice as long.
template <class T>
struct LineAligned {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name

  LineAligned() = default;
  template <class Other>
  explicit LineAligned(LineAligned<Other> /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  void deallocate(T* memory, std::size_t /*count*/) {
    ::operator delete(memory, std::align_val_t{kCacheLine});
  }
  bool operator==(const LineAligned&) const = default;
};

/// How the cells of neighbouring positions lie.
struct Spacing {
  std::int64_t width = 1;  ///< Adjacent cells that share a window.
  std::int64_t from = width;
  std::int64_t to = width;
  bool may_join = true;  ///< Windows that follow each other may be one span.
};

/// The windows of the outer axes, in a pass that reduces several axes at once.
struct Stacks {
  /// One tap.
  struct Row {
    std::int64_t from;
    std::int64_t index;
  };
  /// One window, in row-major order.
  struct Stack {
    std::int64_t first_row;
    std::int64_t row_count;
    std::int64_t to;
    double divisor;
    std::int64_t shared_rows = 0;  ///< Its last rows, if the next stack starts with them.
  };

  std::vector<Row> rows;
  std::vector<Stack> stacks;
};

/// What a last pass does with a finished window before it stores it.
struct Finishing {
  bool divides = false;
  double divisor = 1;  ///< What the windows' own factors leave out.
  /// Division::float_columns, where the cells of a span differ in their divisors.
  std::vector<float> column_divisors;
  bool writes_elements = false;  ///< Rather than lanes.
  bool rounds_to_even = false;   ///< When it writes integers from float lanes.
};

/// Lanes hold adjacent cells, and each tap is a plain load.
struct Columns {
  /// Output cells whose windows on the innermost axis are alike.
  struct Span {
    std::int64_t from;
    std::int64_t to;
    std::int64_t length;
    std::int64_t taps;
    std::int64_t index;
    double divisor;
    // The same windows may follow again and again, at even steps.
    std::int64_t repeats = 1;
    std::int64_t from_step = 0;
    std::int64_t to_step = 0;
    std::int64_t index_step = 0;
  };

  /// A longer window is taken tap by tap, so that memory is read in order. Only a pass over one
  /// axis may have one.
  static constexpr std::int64_t kMostTapsAtOnce = 16;
  /// Up to here it is still quicker to read a wide span in blocks that fit the registers.
  static constexpr std::int64_t kMostTapsInBlocks = 64;

  std::vector<Span> spans;
  Stacks outer;  ///< Empty in a pass over one axis.
  std::int64_t tap_step = 0;
  std::int64_t tap_index_step = 0;
  Finishing finishing;
};

/// Lanes hold adjacent cells. Overlapping windows share running results to either side of a pivot
/// (van Herk; Gil and Werman), so a window costs three steps however long it is.
struct Scan {
  struct Entry {
    std::int64_t to;
    std::int64_t before;  ///< Taps before the pivot.
    std::int64_t after;   ///< The other taps.
  };
  /// Entries around one pivot. `before` never rises among them, and `after` never falls.
  struct Group {
    std::int64_t pivot;
    std::int64_t index;
    std::int64_t first_entry;
    std::int64_t entry_count;
  };

  std::vector<Entry> entries;
  std::vector<Group> groups;
  std::int64_t width = 1;
  std::int64_t tap_step = 0;
  std::int64_t tap_index_step = 0;
  std::int64_t most_entries = 0;  ///< Of a group.
};

/// For narrow data, where lanes hold neighbouring windows. The rest of such a table depends on the
/// length of a vector.
struct ShortWindows {
  static constexpr std::int64_t kMostTaps = 16;

  Dimension dimension;  ///< The innermost.
  std::int64_t width = 1;
  std::int64_t taps = 0;
  std::int64_t lane_count = 0;

  std::int64_t tap_step() const { return dimension.dilation * width; }
  /// How far a load may lie outside the rows.
  std::int64_t reach() const { return (taps * tap_step()) + (2 * kMostLanes); }
};

/// At a stride of 1, along one axis. Each tap is a load whose mask leaves out the padding, so a
/// vector can run on across the end of a row.
struct Slide : ShortWindows {
  std::int64_t rows = 1;              ///< After which the masks repeat.
  std::vector<std::uint16_t> masks;   ///< For each vector and tap, the lanes in which it is real.
  std::vector<std::int32_t> indices;  ///< For each output cell, the index of tap 0.
};

/// At any stride, over any number of axes. Each tap is shuffled out of one or two vectors of a row.
struct Stencil : ShortWindows {
  /// One vector of output.
  struct Entry {
    std::int32_t from;  ///< Counted from each row of the run.
    std::int32_t to;
    std::int32_t pattern;  ///< Where it starts in `patterns`.
    /// It and those that follow with its pattern, among the whole entries of its run.
    std::int32_t alike = 1;
  };
  /// The entries of stacks that are alike.
  struct Run {
    std::int64_t first_row;
    std::int64_t row_count;
    std::int64_t first_entry;
    std::int64_t entry_count = 0;
    std::int64_t whole_count = 0;  ///< Of entries that can write a whole vector within the run.
    std::int64_t end = 0;          ///< Of its output.
  };
  /// A pattern starts with a vector of picks for each tap, or only for the first. The divisors
  /// follow, as put_divisor() writes them, and for each tap the lanes in which it is real, as bits.
  struct Layout {
    std::int64_t divisors;
    std::int64_t masks;
    std::int64_t size;
  };

  /// Keeps the offsets of an entry within 32 bits, and the table small.
  static constexpr std::int64_t kMostCells = 1 << 20;

  Stacks outer;
  bool has_indices = false;
  bool divides = false;
  double divisor = 1;  ///< What the windows' own factors leave out.

  std::int64_t vectors = 1;
  /// The vectors hold every tap. A window with fewer picks its last again.
  bool has_all_picks = false;
  std::vector<Run> runs;
  std::vector<Entry> entries;
  std::vector<std::int32_t, LineAligned<std::int32_t>> patterns;
  std::vector<std::int32_t> indices;  ///< For each output cell, the index of its first tap.

  Layout layout() const {
    const std::int64_t divisors = (has_all_picks ? taps : 1) * lane_count;
    const std::int64_t masks = divisors + (divides ? 3 * lane_count : 0);
    return {divisors, masks, masks + kMostTaps};
  }
};

/// For f32 lanes, at a stride of 1, where the rows keep their length and each window is centred
/// on its own cell. The planes are then one long run of cells, and masks leave out the padding.
struct Ribbon {
  static constexpr std::int64_t kMostRows = 9;
  static constexpr std::int64_t kMostTaps = 7;  ///< Of a row. Longer ones are quicker Across.
  /// To either side of a window's centre: the lanes of the shortest vector.
  static constexpr std::int64_t kMostSideCells = 4;
  static constexpr std::int64_t kMostCells = 1 << 15;

  struct Place {
    /// The earliest with the same bits and divisors. That keeps most of them out of the cache.
    std::uint16_t cell;
    bool has_all_rows;  ///< None is padding, in any lane.
  };

  std::vector<std::int64_t> rows;  ///< From an output cell to the centre of each row of its window.
  std::int64_t side_taps = 0;
  std::int64_t tap_step = 0;
  std::int64_t reach = 0;     ///< How far a load may lie outside the planes.
  std::vector<Place> places;  ///< For each cell of a plane, of the vector that starts there.
  /// For each cell, a bit for each row of its window that is real, and then for each tap of a row.
  std::vector<std::int32_t, LineAligned<std::int32_t>> real_taps;
  bool has_real_centre = false;  ///< The middle one of `rows` is never padding.
  /// Empty, or one for each cell, as put_divisor() writes them.
  std::vector<float, LineAligned<float>> divisors;
  std::optional<float> one_divisor;  ///< Instead, where all are the same.
};

/// Lanes hold the taps of the one window that covers a row.
struct Fold {
  std::int64_t index_step = 0;
};

struct Pass;

/// Lanes hold rows: kMostLanes of them at a time are transposed, and reduced as wide data.
struct Across {
  std::vector<Pass> passes;
};

/// Reduces rows of `from_cells` to rows of `to_cells`.
struct Pass {
  std::int64_t rows = 1;  ///< In a plane.
  std::int64_t from_cells = 0;
  std::int64_t to_cells = 0;
  std::variant<Columns, Scan, Slide, Stencil, Ribbon, Fold, Across> table;

  /// Null unless the table is one.
  const ShortWindows* short_windows() const {
    if (const auto* slide = std::get_if<Slide>(&table)) return slide;
    return std::get_if<Stencil>(&table);
  }
  /// How many cells outside its rows it may read.
  std::int64_t reach() const {
    if (std::holds_alternative<Across>(table)) return kMostLanes;
    if (const auto* ribbon = std::get_if<Ribbon>(&table)) return ribbon->reach;
    return short_windows() != nullptr ? short_windows()->reach() : 0;
  }
};

/// For all but the last of `dimensions`.
Stacks make_stacks(std::span<const Dimension> dimensions, Spacing spacing);
Columns make_columns(std::span<const Dimension> dimensions, Spacing spacing);
Scan make_scan(const Dimension& dimension, Spacing spacing);

/// The taps of the longest window, padding before it included, or 0 if they are not ShortWindows.
std::int64_t short_taps(const Dimension& dimension, std::int64_t width);
/// A slide is given up to `most_rows` at a time.
Slide make_slide(const Dimension& dimension, std::int64_t width, std::int64_t most_rows);
/// No window of any axis is empty.
Stencil make_stencil(std::span<const Dimension> dimensions, std::int64_t width);
bool fits_ribbon(std::span<const Dimension> dimensions, std::int64_t width);
/// For planes of kMostLanes to Ribbon::kMostCells outputs. With a `divisor`, which is what the
/// windows' own factors leave out, it divides.
Ribbon make_ribbon(std::span<const Dimension> dimensions, std::int64_t width,
                   std::optional<double> divisor);
void fit_to_vectors(Slide& slide, std::int64_t lane_count);
void fit_to_vectors(Stencil& stencil, std::int64_t lane_count);

}  // namespace poolcheck::optimized
