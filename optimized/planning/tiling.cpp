#include "poolcheck/optimized/planning/tiling.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace poolcheck::optimized {
namespace {

std::int64_t divide_up(std::int64_t count, std::int64_t size) { return ((count - 1) / size) + 1; }

/// `count` rounded down to a whole number from 1 to `most`.
std::int64_t whole(double count, std::int64_t most) {
  if (count >= static_cast<double>(most)) return most;
  return std::max<std::int64_t>(static_cast<std::int64_t>(count), 1);
}

double as_double(std::int64_t count) { return static_cast<double>(count); }

/// Cuts windows [first, end) out of an axis, and returns the position at which their input starts.
std::int64_t cut_band(const Dimension& axis, std::int64_t first, std::int64_t end,
                      Dimension& band) {
  band.windows.assign(axis.windows.begin() + first, axis.windows.begin() + end);
  std::int64_t lowest = axis.input;
  std::int64_t highest = -1;
  for (const Window& window : band.windows) {
    if (window.count == 0) continue;
    lowest = std::min(lowest, window.first);
    highest = std::max(highest, window.first + ((window.count - 1) * axis.dilation));
  }
  if (highest < 0) lowest = 0;
  for (Window& window : band.windows) window.first -= window.count > 0 ? lowest : 0;
  band.input = highest + 1 - lowest;
  return lowest;
}

/// The extent of a tile along the three ways to cut.
struct Cuts {
  std::int64_t planes;
  std::int64_t outputs;  ///< Of the outermost axis.
  std::int64_t width;
};

/// Chooses the cuts. Sizes are multiples of the first-level cache, found by measurement.
class Cutter {
 public:
  Cutter(std::span<const Dimension> dimensions, const Planes& planes, Order order,
         const Arithmetic& arithmetic)
      : planes_(planes),
        outputs_(dimensions.front().output()),
        lane_bytes_(static_cast<std::int64_t>(traits(arithmetic.lane).bytes)),
        is_at_once_(order == Order::at_once),
        is_streamed_(is_at_once_ && !arithmetic.has_extras() &&
                     (planes.width >= kWideEnough || arithmetic.is_native())),
        is_stencil_(is_at_once_ && planes.width < kWideEnough),
        makes_pairs_(is_streamed_ && planes.width >= kWideEnough),
        lanes_hold_planes_(order == Order::across_planes ||
                           (dimensions.size() == 1 && !is_at_once_ &&
                            goes_across_rows(dimensions.front(), planes.width, planes.count))) {
    const Dimension& outermost = dimensions.front();
    const double stride = std::max(as_double(outermost.input) / as_double(outputs_), 1.0);
    const double extent = as_double(((outermost.most_taps() - 1) * outermost.dilation) + 1);
    // Only passes before that of the outermost axis repeat work where two bands overlap.
    if (order == Order::innermost_first) overlap_ = std::max(extent / stride - 1, 0.0);

    // A stencil has no partial results, but its input may have to be staged.
    output_bytes_ = as_double(lane_bytes_ * (arithmetic.has_extras() ? 2 : 1));
    if (is_stencil_ || (order == Order::innermost_first && dimensions.size() > 1))
      output_bytes_ *= stride;
    for (const Dimension& inner : dimensions.subspan(1)) {
      const bool holds_input = is_stencil_ || order == Order::outermost_first;
      output_bytes_ *=
          as_double(holds_input ? std::max(inner.input, inner.output()) : inner.output());
    }
  }

  Cuts cut(CacheSizes caches, int threads) const {
    Cuts cuts = for_cache(caches);
    if (threads > 1) share_among(threads, cuts);
    cuts.outputs = divide_up(outputs_, divide_up(outputs_, cuts.outputs));
    if (makes_pairs_ && cuts.outputs < outputs_) cuts.outputs += cuts.outputs % 2;
    const bool is_whole = cuts.outputs >= outputs_ && cuts.width == planes_.width;
    cuts.planes = is_whole ? std::min(cuts.planes, planes_.count) : 1;
    return cuts;
  }

 private:
  Cuts for_cache(CacheSizes caches) const {
    const std::int64_t cache_bytes = caches.first_level;
    // With fewer outputs, more than a seventh of the work would be done twice.
    const std::int64_t least_outputs = whole(makes_pairs_ ? 2 : std::ceil(7 * overlap_), outputs_);
    Cuts cuts{.width = planes_.width};
    const double column_bytes = output_bytes_ * as_double(least_outputs);
    if (!is_at_once_ && column_bytes * as_double(cuts.width) > 4 * as_double(cache_bytes)) {
      const std::int64_t block_bytes = std::clamp<std::int64_t>(cache_bytes / 128, kCacheLine, 256);
      cuts.width = std::min(cuts.width, block_bytes / lane_bytes_);
      // Single cache lines are slow to gather, but better than leaving the second-level cache.
      if (column_bytes * as_double(cuts.width) > caches.second_level) {
        cuts.width = std::min(cuts.width, kCacheLine / lane_bytes_);
      }
    }
    // Partial results share the cache with the data that streams by. A tile without any only has to
    // hide the cost of starting it.
    double tile_bytes = as_double(is_streamed_ ? cache_bytes : cache_bytes / 4);
    // A stencil's are bytes of input, which pass through only once.
    if (is_stencil_) tile_bytes *= 4;
    const double outputs = tile_bytes / (output_bytes_ * as_double(cuts.width));
    cuts.planes = whole(outputs / as_double(outputs_), planes_.count);
    cuts.outputs = std::max(whole(outputs, outputs_), least_outputs);
    // A band that is most of the plane saves too little memory to pay for its overlap.
    if (lanes_hold_planes_ || (overlap_ > 0 && cuts.outputs > outputs_ / 2))
      cuts.outputs = outputs_;
    if (lanes_hold_planes_) cuts.planes = divide_up(cuts.planes, kMostLanes) * kMostLanes;
    return cuts;
  }

  /// Makes enough tiles for each thread to get about the same.
  void share_among(std::int64_t threads, Cuts& cuts) const {
    const std::int64_t wanted = 4 * threads;
    const bool fills_lanes =
        lanes_hold_planes_ || (planes_.outputs == 1 && planes_.count >= kMostLanes * threads);
    const std::int64_t unit = fills_lanes ? kMostLanes : 1;
    cuts.planes =
        std::min(cuts.planes, std::max<std::int64_t>(planes_.count / wanted / unit, 1) * unit);
    const std::int64_t pieces = planes_.count * divide_up(planes_.width, cuts.width);
    if (lanes_hold_planes_ || pieces >= wanted || pieces % threads == 0) return;
    const std::int64_t bands = divide_up(divide_up(outputs_, cuts.outputs), threads) * threads;
    cuts.outputs = divide_up(outputs_, bands);
    if (outputs_ < threads) {
      cuts.width =
          std::min(cuts.width, divide_up(planes_.width, threads * kMostLanes) * kMostLanes);
    }
  }

  const Planes& planes_;
  std::int64_t outputs_;
  std::int64_t lane_bytes_;
  bool is_at_once_;
  bool is_streamed_;
  bool is_stencil_;
  bool makes_pairs_;  ///< Of rows of output.
  bool lanes_hold_planes_;
  double overlap_ = 0;       ///< Of two bands, in outputs.
  double output_bytes_ = 0;  ///< That a tile holds for each output of the axis, at a width of 1.
};

}  // namespace

Planes::Planes(const Plan& plan)
    : per_image(plan.layout == Layout::planar ? plan.channels : 1),
      count(plan.batch * per_image),
      width(plan.layout == Layout::planar ? 1 : plan.channels) {
  for (const Axis& axis : plan.axes) {
    inputs *= axis.input;
    outputs *= axis.output;
  }
}

Tiling::Tiling(const Plan& plan, CacheSizes caches, int most_threads)
    : Tiling(plan, dimensions_of(plan), caches, most_threads) {}

Tiling::Tiling(const Plan& plan, std::vector<Dimension> dimensions, CacheSizes caches,
               int most_threads)
    : planes_(plan), arithmetic_(plan, dimensions, planes_.width) {
  // Otherwise the joined row, a whole image, would be staged or reduced in partial vectors.
  if (planes_.width == 1 || (planes_.width >= kWideEnough && arithmetic_.reads_elements())) {
    join_global_axes(dimensions);
  }
  const double cells = (as_double(planes_.inputs) + as_double(planes_.outputs)) *
                       as_double(planes_.count * planes_.width);
  const auto bytes_as = [&](ElementType type) {
    return cells * static_cast<double>(traits(type).bytes);
  };
  // Less takes about as long as handing it to another thread.
  const double shares = bytes_as(arithmetic_.lane) / as_double(caches.first_level) / 4;
  threads_ = static_cast<int>(whole(shares, most_threads));
  // Kernels fetch all of the input, also what lies between the windows.
  is_large_ =
      bytes_as(plan.type) > as_double(caches.without_prefetch) && overlap_of(dimensions) > 0.5;

  const Order order = choose_order(dimensions, planes_.width, planes_.count, arithmetic_);
  const Cuts cuts = Cutter(dimensions, planes_, order, arithmetic_).cut(caches, threads_);
  planes_per_tile_ = cuts.planes;
  add_parts(std::move(dimensions), order, cuts.outputs, cuts.width);
  tile_count_ = divide_up(planes_.count, planes_per_tile_) * std::ssize(parts_);
  threads_ = static_cast<int>(std::min<std::int64_t>(threads_, tile_count_));
}

void Tiling::add_parts(std::vector<Dimension> dimensions, Order order, std::int64_t band_outputs,
                       std::int64_t block_width) {
  const std::int64_t width = planes_.width;
  if (band_outputs >= dimensions.front().output() && block_width == width) {
    routes_.emplace_back(TileShape{dimensions, width, width, planes_per_tile_}, order, arithmetic_);
    parts_.push_back({});
    return;
  }
  const Dimension axis = dimensions.front();
  const std::int64_t from_step = planes_.inputs / std::max<std::int64_t>(axis.input, 1) * width;
  const std::int64_t to_step = planes_.outputs / axis.output() * width;
  Dimension band = axis;
  std::size_t route = 0;
  for (std::int64_t first = 0; first < axis.output(); first += band_outputs) {
    const std::int64_t start =
        cut_band(axis, first, std::min(first + band_outputs, axis.output()), band);
    // Away from the borders, bands are alike.
    if (first == 0 || band != dimensions.front()) {
      dimensions.front() = band;
      route = routes_.size();
      for (const std::int64_t columns : {block_width, width % block_width}) {
        if (columns > 0)
          routes_.emplace_back(TileShape{dimensions, columns, width}, order, arithmetic_);
      }
    }
    for (std::int64_t column = 0; column < width; column += block_width) {
      parts_.push_back({column + block_width > width ? route + 1 : route, column,
                        (start * from_step) + column, (first * to_step) + column,
                        start * axis.index_step});
    }
  }
}

Tiling::Tiles Tiling::share(int thread) const {
  const std::int64_t first = tile_count_ * thread / threads_;
  return {*this, first, (tile_count_ * (thread + 1) / threads_) - first};
}

Tiling::Tiles::Tiles(const Tiling& tiling, std::int64_t first, std::int64_t count)
    : tiling_(&tiling),
      count_(count),
      plane_(first / std::ssize(tiling.parts_) * tiling.planes_per_tile_),
      part_(first % tiling.parts_.size()) {}

Tile Tiling::Tiles::front() const {
  const Part& part = tiling_->parts_[part_];
  const Planes& planes = tiling_->planes_;
  return {.route = &tiling_->routes_[part.route],
          .first_plane = plane_,
          .plane_count = std::min(tiling_->planes_per_tile_, planes.count - plane_),
          .first_column = part.first_column,
          .from = (plane_ * planes.inputs * planes.width) + part.from,
          .to = (plane_ * planes.outputs * planes.width) + part.to,
          .index = part.index};
}

void Tiling::Tiles::pop_front() {
  --count_;
  if (++part_ < tiling_->parts_.size()) return;
  part_ = 0;
  plane_ += tiling_->planes_per_tile_;
}

}  // namespace poolcheck::optimized
