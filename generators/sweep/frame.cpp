#include "poolcheck/generators/sweep/frame.hpp"

#include <algorithm>

#include "poolcheck/reference/geometry.hpp"

namespace poolcheck::sweep {
namespace {

/// Past this a declared size is not followed, and the target skips the case.
constexpr std::int64_t kLargestFittedSize = 256;

/// The least of `sizes` from `wanted` on, or else the greatest below it, or else `wanted`.
std::int64_t nearest(const Sizes& sizes, std::int64_t wanted) {
  for (std::int64_t size = wanted; size <= kLargestFittedSize; ++size) {
    if (sizes.contains(size)) return size;
  }
  for (std::int64_t size = wanted - 1; size > 0; --size) {
    if (sizes.contains(size)) return size;
  }
  return wanted;
}

/// For a size that the operator or mode fixes: that value, if the box has it.
Box::Range just(std::int64_t value, Box::Range range) {
  return {std::max(value, range.first), std::min(value, range.last)};
}

}  // namespace

Shape Frame::shape() const {
  Shape sizes;
  sizes.reserve(axes.size() + 2);
  sizes.push_back(batch);
  if (layout == Layout::planar) sizes.push_back(channels);
  for (const Axis& axis : axes) sizes.push_back(axis.input);
  if (layout == Layout::channels_last) sizes.push_back(channels);
  return sizes;
}

std::int64_t most_taps(const Axis& axis) {
  if (!axis.adaptive) return std::min(axis.kernel, divide(axis.input, axis.dilation, Rounding::up));
  const bool tiles = axis.input % axis.output == 0;
  return std::min(axis.input, divide(axis.input, axis.output, Rounding::up) + (tiles ? 0 : 1));
}

Geometries::Geometries(const Box& box, const Dialect& dialect, const OperatorVersion& version,
                       const WindowMode& mode, const Support& support)
    : padding_(mode.padding), layout_(mode.layout), support_(&support) {
  const bool has_dilation = version.has(dialect.dilation);
  if (version.has(dialect.kernel)) {
    kind_ = Kind::windowed;
    if (padding_ == Padding::each_side) sides_.push_back({&Axis::pad_end, box.pad});
    if (padding_ != Padding::none) sides_.push_back({&Axis::pad_begin, box.pad});
    sides_.push_back({&Axis::dilation, has_dilation ? box.dilation : just(1, box.dilation)});
    sides_.push_back({&Axis::stride, box.stride});
    sides_.push_back({&Axis::kernel, box.kernel});
  } else if (version.has(dialect.output)) {
    kind_ = Kind::adaptive;
    sides_.push_back({&Axis::output, box.output});
  }
  sides_.push_back({&Axis::input, box.input});
  overlapping_ = fitted({.input = 3, .output = 2, .kernel = 2, .stride = 1}, has_dilation);
  single_ = fitted({.input = 2, .output = 1, .kernel = 2, .stride = 2}, has_dilation);
  pointwise_ = fitted({.input = 2, .output = 2, .kernel = 1, .stride = 1}, has_dilation);
}

Axis Geometries::fitted(Axis wanted, bool has_dilation) const {
  const Support& support = *support_;
  Axis axis{.input = nearest(support.input, wanted.input),
            .output = nearest(support.output, wanted.output),
            .adaptive = kind_ == Kind::adaptive};
  if (kind_ == Kind::global) {
    axis.input = nearest(support.kernel, axis.input);
  } else if (kind_ == Kind::windowed) {
    axis.kernel = nearest(support.kernel, wanted.kernel);
    axis.stride = nearest(support.stride, wanted.stride);
    if (has_dilation) axis.dilation = nearest(support.dilation, 1);
    if (padding_ != Padding::none) axis.pad_begin = axis.pad_end = nearest(support.pad, 0);
    const std::int64_t span = extent(axis) + ((axis.output - 1) * axis.stride);
    axis.input = nearest(support.input, std::max(span - (2 * axis.pad_begin), axis.kernel));
  }
  return axis;
}

std::int64_t Geometries::count() const {
  std::int64_t product = 1;
  for (const Side& side : sides_) product *= side.range.size();
  return product;
}

Axis Geometries::at(std::int64_t number) const {
  Axis axis{.adaptive = kind_ == Kind::adaptive};
  for (const Side& side : sides_) {
    axis.*side.field = side.range.first + (number % side.range.size());
    number /= side.range.size();
  }
  if (padding_ == Padding::equal) axis.pad_end = axis.pad_begin;
  if (kind_ == Kind::global) axis.kernel = axis.input;
  return axis;
}

Frame Geometries::frame(const Axis& axis, std::int64_t rank, std::size_t swept,
                        std::uint64_t noise) const {
  // markers.hpp says why there is a channel for each tap, and a second image without a partner.
  const bool has_partner = rank > 1 && kind_ != Kind::global;
  Frame frame{.batch = nearest(support_->batch, !has_partner || noise % 8 == 0 ? 2 : 1),
              .channels = nearest(support_->channels, std::max<std::int64_t>(most_taps(axis), 2)),
              .axes = std::vector(rank, single_),
              .swept = swept,
              .partner = swept,
              .layout = layout_};
  frame.axes[swept] = axis;
  if (rank > 1) {
    const std::size_t place = (swept + 1 + (noise / 8 % (rank - 1))) % rank;
    // Half of all cases have rank 3, and their size decides how long a sweep takes.
    frame.axes[place] = rank == 3 && noise / 16 % 4 != 0 ? pointwise_ : overlapping_;
    if (has_partner) frame.partner = place;
  }
  return frame;
}

}  // namespace poolcheck::sweep
