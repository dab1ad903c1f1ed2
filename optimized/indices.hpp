#pragma once

#include <cstdint>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/optimized/pass.hpp"

namespace poolcheck::optimized {

/// Turns indices within a plane into the caller's, by adding the share of the batch and channel.
class IndexWriter {
 public:
  explicit IndexWriter(const IndexNumbering& numbering)
      : type_(numbering.type),
        batch_step_(numbering.batch_step),
        channel_step_(numbering.channel_step) {}

  /// Writes the indices of one plane to their place in the whole tensor `indices`.
  void operator()(const Planes& planes, std::int64_t plane, const std::int64_t* within_plane,
                  void* indices) const;

 private:
  ElementType type_;
  std::int64_t batch_step_;
  std::int64_t channel_step_;
};

}  // namespace poolcheck::optimized
