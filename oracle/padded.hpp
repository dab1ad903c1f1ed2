#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "poolcheck/oracle/pooling.hpp"

namespace poolcheck::oracle {

/// A copy of each plane with the padding written out, and cropped to what the windows cover, so
/// that one pooling call of libtorch has the case's windows. For Route::padded.
class PaddedPlanes {
 public:
  explicit PaddedPlanes(const Pooling& pooling);

  /// Over the copy. It has no padding, and a sum has no dilation.
  const Pooling& pooling() const { return pooling_; }

  std::vector<double> copy_of(std::span<const double> input, double padding) const;

  /// The position in the input's plane of a cell of the copy's; negative for padding.
  std::int64_t source_of(std::int64_t cell) const { return sources_[cell]; }

 private:
  Pooling pooling_;
  std::vector<std::int64_t> sources_;
};

}  // namespace poolcheck::oracle
