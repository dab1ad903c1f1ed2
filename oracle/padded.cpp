#include "poolcheck/oracle/padded.hpp"

#include <utility>

namespace poolcheck::oracle {
namespace {

/// The same windows over the copy. libtorch's average has no dilation, so for a sum the taps of
/// each dilated window are laid side by side.
Axis over_copy(const Axis& axis, bool unfolds) {
  // Steps that are never taken can be too large for libtorch.
  Axis copy{.kernel = axis.kernel,
            .stride = axis.windows == 1 ? 1 : axis.stride,
            .dilation = axis.kernel == 1 ? 1 : axis.dilation,
            .windows = axis.windows};
  if (unfolds) {
    copy.stride = copy.kernel;
    copy.dilation = 1;
  }
  copy.size = static_cast<std::int64_t>(copy.span());
  return copy;
}

}  // namespace

PaddedPlanes::PaddedPlanes(const Pooling& pooling) : pooling_(pooling), sources_{0} {
  pooling_.ceil = false;
  std::vector<std::int64_t> outer;
  for (Axis& copy : pooling_.axes) {
    const Axis axis = copy;
    const bool unfolds = pooling.reduction != Reduction::maximum && axis.extent() > axis.kernel;
    copy = over_copy(axis, unfolds);
    std::swap(outer, sources_);
    sources_.resize(outer.size() * copy.size);
    for (std::int64_t cell = 0; cell < copy.size; ++cell) {
      const std::int64_t offset =
          unfolds ? (cell / axis.kernel * axis.stride) + (cell % axis.kernel * axis.dilation)
                  : cell;
      const std::int64_t position = offset - axis.pad_begin;
      const bool is_real = position >= 0 && position < axis.size;
      for (std::size_t row = 0; row < outer.size(); ++row) {
        sources_[(row * copy.size) + cell] =
            is_real && outer[row] >= 0 ? (outer[row] * axis.size) + position : -1;
      }
    }
  }
}

std::vector<double> PaddedPlanes::copy_of(std::span<const double> input, double padding) const {
  std::vector<double> copy(pooling_.planes() * sources_.size());
  const std::size_t plane_size = input.size() / pooling_.planes();
  auto cell = copy.begin();
  for (std::int64_t plane = 0; plane < pooling_.planes(); ++plane) {
    const std::span<const double> values = input.subspan(plane * plane_size, plane_size);
    for (const std::int64_t source : sources_) *cell++ = source < 0 ? padding : values[source];
  }
  return copy;
}

}  // namespace poolcheck::oracle
