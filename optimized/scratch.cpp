#include "poolcheck/optimized/scratch.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "poolcheck/optimized/planning/int128.hpp"

namespace poolcheck::optimized {
namespace {

/// Enough to hide the calls, and few enough to stay in the first-level cache.
constexpr std::int64_t kCellsPerStage = 2048;

/// A normal number in every lane type, since arithmetic on subnormal slack is slow.
constexpr int kFillByte = 0x45;

/// In cells, the most that any tile needs of each part.
struct Needs {
  explicit Needs(const Tiling& tiling) {
    for (const Route& route : tiling.routes()) {
      const Pass& first = route.passes.front();
      const Int128 rows = Int128{first.rows} * tiling.planes_per_tile();
      if (!route.reads_elements) {
        stage = std::max(stage, std::min<Int128>(rows, rows_per_stage(first)) * first.from_cells);
      }
      for (std::size_t at = 0; at < route.passes.size(); ++at) {
        const Pass& pass = route.passes[at];
        const Int128 cells = Int128{pass.rows} * tiling.planes_per_tile() * pass.to_cells;
        const bool is_output = route.writes_output && at + 1 == route.passes.size();
        if (!is_output) values[at % 2] = std::max(values[at % 2], cells);
        if (tiling.arithmetic().has_extras()) extras[at % 2] = std::max(extras[at % 2], cells);
        add_table(pass, tiling.arithmetic());
      }
    }
  }

  void add_table(const Pass& pass, const Arithmetic& arithmetic) {
    if (const auto* across = std::get_if<Across>(&pass.table)) {
      constexpr std::int64_t kSquare = kMostLanes * kMostLanes;
      for (const Pass& inner : across->passes) {
        const Int128 longer = std::max(inner.from_cells, inner.to_cells);
        transposed = std::max(transposed, (inner.rows * longer) + kSquare);
        add_table(inner, arithmetic);
      }
    }
    reach = std::max<Int128>(reach, pass.reach());
    if (const auto* scan = std::get_if<Scan>(&pass.table)) {
      const auto lanes = kVectorBytes / static_cast<std::int64_t>(traits(arithmetic.lane).bytes);
      spare = std::max(spare, Int128{scan->most_entries} * kMostVectors * lanes);
    }
  }

  Int128 stage = 0;
  std::array<Int128, 2> values{};
  std::array<Int128, 2> extras{};
  Int128 transposed = 0;
  Int128 spare = 0;
  Int128 reach = 0;
};

}  // namespace

std::int64_t rows_per_stage(const Pass& pass) {
  const auto* slide = std::get_if<Slide>(&pass.table);
  std::int64_t unit = slide != nullptr ? slide->rows : 1;
  if (std::holds_alternative<Fold>(pass.table) && pass.from_cells * kMostLanes <= kCellsPerStage)
    unit = kMostLanes;
  if (std::holds_alternative<Across>(pass.table)) unit = kMostLanes;
  return unit * std::max<std::int64_t>(
                    kCellsPerStage / unit / std::max<std::int64_t>(pass.from_cells, 1), 1);
}

Scratch::Scratch(const Tiling& tiling) {
  const Needs needs(tiling);
  const bool has_extras = tiling.arithmetic().has_extras();
  void* slack = nullptr;
  const std::array<std::pair<void**, Int128>, 12> parts{
      {{&slack, needs.reach},
       {&stage, needs.stage},
       {&banks[0].values, needs.values[0]},
       {&banks[0].extras, needs.extras[0]},
       {&banks[1].values, needs.values[1]},
       {&banks[1].extras, needs.extras[1]},
       {&transposed[0].values, needs.transposed},
       {&transposed[0].extras, has_extras ? needs.transposed : 0},
       {&transposed[1].values, needs.transposed},
       {&transposed[1].extras, has_extras ? needs.transposed : 0},
       {&spare, needs.spare},
       {&slack, needs.reach}}};

  const std::size_t lane_bytes = traits(tiling.arithmetic().lane).bytes;
  // Whole vectors, and one more for what a kernel writes past the end.
  const auto bytes_for = [&](Int128 cells) -> std::size_t {
    if (cells > Int128{1} << 56) throw std::bad_array_new_length();
    if (cells == 0) return 0;
    return (((static_cast<std::size_t>(cells) * lane_bytes) - 1) / kVectorBytes + 2) * kVectorBytes;
  };
  for (const auto& [place, cells] : parts) bytes_ += bytes_for(cells);
  if (bytes_ == 0) return;

  // Aligned by hand, since an aligned allocation takes several times as long as a plain one.
  std::size_t space = bytes_ += kVectorBytes;
  memory_.reset(::operator new(space));
  void* start = memory_.get();
  auto* next = static_cast<std::byte*>(std::align(kVectorBytes, 0, start, space));
  for (const auto& [place, cells] : parts) {
    if (cells > 0) *place = std::exchange(next, next + bytes_for(cells));
  }
  forget();
}

void Scratch::forget() {
  if (memory_) std::memset(memory_.get(), kFillByte, bytes_);
}

}  // namespace poolcheck::optimized
