#include "poolcheck/optimized/pipeline.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <span>
#include <utility>

#include "poolcheck/optimized/int128.hpp"

namespace poolcheck::optimized {
namespace {

/// How many cells a step handles at once, where planes and rows are small enough to choose:
/// enough to hide the calls, and few enough to stay in the first-level cache.
constexpr std::int64_t kCellsPerStep = 2048;

constexpr std::size_t kCacheLine = 64;

/// A normal number in every lane type, since arithmetic on subnormal slack is slow.
constexpr int kFillByte = 0x45;

ElementType lane_type(const Plan& plan) {
  if (is_float(plan.type)) return plan.type == ElementType::f64 ? plan.type : ElementType::f32;
  const bool is_wide = plan.type == ElementType::i64 || plan.reduction != Reduction::maximum;
  return is_wide ? ElementType::i64 : ElementType::i32;
}

/// Whether a sum could overflow 64 bits.
bool needs_high_words(const Plan& plan, const Planes& planes) {
  if (plan.reduction != Reduction::average || is_float(plan.type)) return false;
  return plan.type == ElementType::i64 || !std::in_range<std::uint32_t>(planes.inputs);
}

bool divides(const Plan& plan) {
  const bool by_one = plan.divisor.count == Divisor::Count::fixed && plan.divisor.value == 1;
  return plan.reduction != Reduction::maximum && !by_one;
}

/// How many of `available` pieces of `cells` each make a step.
std::int64_t per_step(Int128 cells, std::int64_t available) {
  if (cells >= kCellsPerStep) return 1;
  return std::min(available, kCellsPerStep / std::max<std::int64_t>(static_cast<int>(cells), 1));
}

/// Whole cache lines for `cells` and the slack after them.
std::size_t buffer_bytes(Int128 cells, std::int64_t cell_bytes) {
  if (cells > Int128{1} << 56) throw std::bad_array_new_length();
  const auto bytes = static_cast<std::size_t>(cells * cell_bytes) + kSlackBytes;
  return (bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
}

Reduce kernel_for(const Pass& pass, const Reductions& reductions) {
  switch (pass.lanes) {
    case Pass::Lanes::windows: return reductions.windows;
    case Pass::Lanes::taps: return reductions.taps;
    default: return reductions.columns;
  }
}

}  // namespace

Pipeline::Pipeline(const Plan& plan, std::int64_t target)
    : planes_(plan),
      element_(plan.type),
      lane_(lane_type(plan)),
      element_bytes_(static_cast<std::int64_t>(traits(element_).bytes)),
      lane_bytes_(static_cast<std::int64_t>(traits(lane_).bytes)),
      is_maximum_(plan.reduction == Reduction::maximum),
      with_extras_(plan.indices || needs_high_words(plan, planes_)),
      passes_(make_passes(plan)) {
  if (plan.reduction == Reduction::lp) norm_ = Norm{plan.p, plan.absolute};
  if (divides(plan)) division_.emplace(plan, lane_);
  if (plan.indices) index_writer_.emplace(*plan.indices);
  allocate_scratch();
  use(target);
}

void Pipeline::use(std::int64_t target) {
  const std::int64_t earlier_lane_count = reductions_.lane_count;
  conversions_ = conversions(target, element_, lane_);
  reductions_ = (is_maximum_ ? maximum_kernels : sum_kernels)(target, lane_, with_extras_);
  Pass& first = passes_.front();
  if (first.lanes == Pass::Lanes::windows && reductions_.lane_count != earlier_lane_count) {
    make_shuffles(first, reductions_.lane_count, index_writer_.has_value());
  }
  if (norm_) {
    const FloatKernels kernels = float_kernels(target, lane_, norm_->absolute);
    norm_->power = kernels.power;
    norm_->root = kernels.root;
  }
  if (division_) division_->use(target);
}

void Pipeline::forget() { std::memset(stage_, kFillByte, scratch_bytes_); }

void Pipeline::allocate_scratch() {
  Int128 plane_cells = 0;
  for (const Pass& pass : passes_) {
    plane_cells = std::max(plane_cells, Int128{pass.rows} * pass.output * pass.width);
  }
  const Pass& first = passes_.front();
  const std::int64_t row_cells = first.input * first.width;
  planes_per_tile_ = per_step(plane_cells, planes_.count);
  rows_per_stage_ = per_step(row_cells, planes_per_tile_ * first.rows);

  const Int128 tile_cells = plane_cells * planes_per_tile_;
  const std::size_t stage = buffer_bytes(Int128{row_cells} * rows_per_stage_, lane_bytes_);
  const std::size_t values = buffer_bytes(tile_cells, lane_bytes_);
  const std::size_t extras = with_extras_ ? buffer_bytes(tile_cells, sizeof(std::int64_t)) : 0;
  scratch_bytes_ = stage + (banks_.size() * (values + extras));

  // Aligned by hand, since an aligned allocation takes several times as long as a plain one.
  std::size_t space = scratch_bytes_ + kCacheLine;
  scratch_.reset(::operator new(space));
  void* start = scratch_.get();
  auto* next = static_cast<std::byte*>(std::align(kCacheLine, scratch_bytes_, start, space));
  const auto take = [&](std::size_t bytes) -> void* { return std::exchange(next, next + bytes); };
  stage_ = take(stage);
  for (Cells& bank : banks_) {
    bank.values = take(values);
    if (with_extras_) bank.extras = static_cast<std::int64_t*>(take(extras));
  }
}

void Pipeline::run(const void* input, void* output, void* indices) {
  for (std::int64_t plane = 0; plane < planes_.count; plane += planes_per_tile_) {
    const Tile tile{plane, std::min(planes_per_tile_, planes_.count - plane)};
    auto [current, spare] = banks_;
    run_first_pass(tile, input, current);
    for (const Pass& pass : std::span(passes_).subspan(1)) {
      reductions_.columns(pass, tile.plane_count * pass.rows, {current.values, current.extras},
                          spare);
      std::swap(current, spare);
    }
    finish(tile, current, spare, output, indices);
  }
}

/// Elements [first, first + count) as the first pass wants them, with slack behind. They are read
/// in place if they need no change and the rest of the input is long enough to be that slack.
const void* Pipeline::lanes_of(const void* input, std::int64_t first, std::int64_t count) {
  const void* elements = static_cast<const std::byte*>(input) + (first * element_bytes_);
  const std::int64_t rest = (planes_.count * planes_.inputs * planes_.width) - first - count;
  const bool has_slack = std::cmp_greater_equal(rest * element_bytes_, kSlackBytes);
  if (element_ == lane_ && !norm_ && has_slack) return elements;
  conversions_.widen(elements, stage_, count);
  if (norm_) norm_->power(stage_, count, norm_->p);
  return stage_;
}

void Pipeline::run_first_pass(Tile tile, const void* input, Cells to) {
  const Pass& pass = passes_.front();
  const Reduce reduce = kernel_for(pass, reductions_);
  const std::int64_t row_cells = pass.input * pass.width;
  const std::int64_t end = (tile.first_plane + tile.plane_count) * pass.rows;
  for (std::int64_t row = tile.first_plane * pass.rows; row < end; row += rows_per_stage_) {
    const std::int64_t rows = std::min(rows_per_stage_, end - row);
    reduce(pass, rows, {lanes_of(input, row * row_cells, rows * row_cells)}, to);
    const std::int64_t written = rows * pass.output * pass.width;
    to.values = static_cast<std::byte*>(to.values) + (written * lane_bytes_);
    if (to.extras != nullptr) to.extras += written;
  }
}

void Pipeline::finish(Tile tile, Cells reduced, Cells spare, void* output, void* indices) const {
  const std::int64_t plane_cells = planes_.outputs * planes_.width;
  const std::int64_t count = tile.plane_count * plane_cells;
  if (norm_) norm_->root(reduced.values, count, norm_->p);
  if (division_) {
    (*division_)(planes_, tile.plane_count, {reduced.values, reduced.extras}, spare.values);
  }
  void* to = static_cast<std::byte*>(output) + (tile.first_plane * plane_cells * element_bytes_);
  conversions_.narrow(division_ ? spare.values : reduced.values, to, count);
  if (!index_writer_) return;
  for (std::int64_t plane = 0; plane < tile.plane_count; ++plane) {
    (*index_writer_)(planes_, tile.first_plane + plane, reduced.extras + (plane * plane_cells),
                     indices);
  }
}

}  // namespace poolcheck::optimized
