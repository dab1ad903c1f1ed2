#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "layer.hpp"
#include "poolcheck/core/plan.hpp"
#include "poolcheck/reference/evaluation.hpp"

namespace poolcheck::bench {

/// A layer's values and the reference's answer. A generated input repeats a few planes in random
/// order, so that the slow reference can vouch for every element of a large output.
struct Workload {
  /// Throws InputError for a layer that is invalid or empty.
  explicit Workload(const Layer& layer);

  Case question;  ///< Its input has the layer's shape, but need not have its values.
  Plan plan;
  Tensor planes;                       ///< Planar, with the distinct planes as its channels.
  std::vector<std::int64_t> plane_of;  ///< For each batch and channel, its number in `planes`.
  Evaluation evaluation;               ///< Of `planes`, with indices that start anew in each.
};

/// Starts on a page, and may be read past its end as far as any plug-in may ask.
class Buffer {
 public:
  explicit Buffer(std::size_t size);

  std::byte* data() const { return memory_.get(); }
  std::span<std::byte> bytes() const { return {data(), size_}; }

 private:
  std::size_t size_;
  std::unique_ptr<std::byte, void (*)(void*)> memory_;
};

/// A workload in one layout, in the memory that all contestants share.
class Problem {
 public:
  Problem(const Workload& workload, Layout layout);

  /// In its own layout, and without its values.
  const Case& question() const { return workload_.question; }
  const Plan& plan() const { return plan_; }
  std::span<std::byte> input() const { return input_.bytes(); }
  std::span<std::byte> output() const { return output_.bytes(); }
  /// Empty unless the plan asks for them. It has room for i64 whatever their type.
  std::span<std::byte> indices() const;

  /// Writes the plan's indices for a peer that has its own numbering. `position` gets the number of
  /// an output element and of its window, and returns the row-major place within the input plane.
  void number_indices(
      const std::function<std::int64_t(std::int64_t element, std::int64_t window)>& position) const;

  /// Overwrites the outputs, so that no contestant passes on another's answer.
  void spoil_outputs() const;
  /// The first element of the outputs that the reference does not accept, in words.
  std::optional<std::string> first_mistake() const;

 private:
  std::int64_t first_index_of(std::int64_t plane) const;

  const Workload& workload_;
  Plan plan_;
  Buffer input_;
  Buffer output_;
  Buffer indices_;
  Buffer principal_;
};

/// One field of each axis.
Shape sizes_of(const std::vector<Axis>& axes, std::int64_t Axis::* field);

/// The elements in one plane of the input (&Axis::input) or the output (&Axis::output).
std::int64_t plane_size(const Plan& plan, std::int64_t Axis::* field);

}  // namespace poolcheck::bench
