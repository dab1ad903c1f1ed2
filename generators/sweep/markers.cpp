#include "poolcheck/generators/sweep/markers.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/core/elements.hpp"

namespace poolcheck::sweep {
namespace {

/// The elements that differ only in their position along the swept axis.
struct Line {
  std::int64_t offset = 0;
  std::int64_t stride = 1;
  std::int64_t colour = 0;
  bool is_reversed = false;
  /// Whether it is the line of its window that holds the maximum.
  bool leads = true;
  std::uint64_t plane_noise = 0;
};

class Marker {
 public:
  Marker(const Frame& frame, ElementType type, Reduction reduction, std::uint64_t noise)
      : frame_(frame),
        axis_(frame.axes[frame.swept]),
        type_(type),
        is_maximum_(reduction == Reduction::maximum),
        noise_(noise),
        colours_(most_taps(axis_)),
        step_(traits(type).bytes == 1 ? std::clamp<std::int64_t>(96 / axis_.input, 1, 8) : 8) {}

  Tensor tensor() const {
    Shape shape = frame_.shape();
    const bool is_planar = frame_.layout == Layout::planar;
    if (!is_planar) std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
    Tensor input(type_, std::move(shape));
    for (std::int64_t image = 0, plane = 0; image < frame_.batch; ++image) {
      for (std::int64_t channel = 0; channel < frame_.channels; ++channel, ++plane) {
        const std::uint64_t plane_noise = noise_of(noise_, plane);
        fill_lines(input,
                   {.offset = plane,
                    .colour = channel < colours_ ? channel : channel % colours_,
                    .is_reversed = (image % 2 == 1) != (noise_ % 2 == 1),
                    .plane_noise = plane_noise},
                   0);
      }
    }
    if (is_planar) return input;
    return move_axis(input, 1, input.rank() - 1);
  }

 private:
  /// Fills the lines at each position of the axes from `axis` on.
  void fill_lines(Tensor& input, const Line& outer, std::size_t axis) const {
    if (axis == frame_.axes.size()) return fill(input, outer);
    const std::int64_t size = frame_.axes[axis].input;
    const std::int64_t leader = (outer.plane_noise >> (8 + axis)) % 2 == 0 ? 0 : size - 1;
    for (std::int64_t place = 0; place < (axis == frame_.swept ? 1 : size); ++place) {
      Line line = outer;
      line.offset = (outer.offset * size) + place;
      if (axis > frame_.swept) line.stride *= size;
      if (axis != frame_.swept && axis == frame_.partner) {
        line.leads = line.leads && (place == 0 || place == size - 1);
        line.is_reversed = line.is_reversed != (place == size - 1);
      } else if (axis != frame_.swept) {
        line.leads = line.leads && place == leader;
      }
      fill_lines(input, line, axis + 1);
    }
  }

  void fill(Tensor& input, const Line& line) const {
    const auto jitter = static_cast<std::int64_t>(noise_of(line.plane_noise, line.offset) % 8);
    std::int64_t colour = 0;
    for (std::int64_t position = 0, gap = 0; position < axis_.input; ++position) {
      const std::int64_t order = line.is_reversed ? axis_.input - 1 - position : position;
      const bool is_marked = colour == line.colour;
      set_element(
          input, line.offset + (position * line.stride),
          is_maximum_ ? candidate(line, order, is_marked) : term(line, order, is_marked, jitter));
      if (++gap < axis_.dilation) continue;
      gap = 0;
      if (++colour == colours_) colour = 0;
    }
  }

  /// Distinct within a leading line, so that no index rests on a tie.
  double candidate(const Line& line, std::int64_t order, bool is_marked) const {
    const std::int64_t tier = !line.leads ? 2 : is_marked ? 0 : 1;
    const auto depth = static_cast<double>(1 + static_cast<std::int64_t>(line.plane_noise % 16) +
                                           (tier * axis_.input) + order);
    if (type_ == ElementType::u8) return std::max(255 - depth, 1.0);
    return type_ == ElementType::i8 ? std::max(-depth, -127.0) : -depth;
  }

  /// Of one sign in a plane, so that no sum is 0 and hides its divisor.
  double term(const Line& line, std::int64_t order, bool is_marked, std::int64_t jitter) const {
    auto size =
        static_cast<double>(is_marked ? 32 + (step_ * order) + jitter : 1 + ((order + jitter) % 8));
    if (type_ == ElementType::i8 || type_ == ElementType::u8) size = std::min(size, 127.0);
    // Small enough that a sum of squares stays within f16.
    if (is_float(type_)) size /= 64;
    return type_ == ElementType::u8 || line.plane_noise % 2 == 0 ? size : -size;
  }

  const Frame& frame_;
  const Axis& axis_;
  ElementType type_;
  bool is_maximum_;
  std::uint64_t noise_;
  std::int64_t colours_;
  std::int64_t step_;  ///< Between marked terms; wide enough to survive rounding.
};

}  // namespace

Tensor marked_input(const Frame& frame, ElementType type, Reduction reduction,
                    std::uint64_t noise) {
  return Marker(frame, type, reduction, noise).tensor();
}

}  // namespace poolcheck::sweep
