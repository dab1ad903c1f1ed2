#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "poolcheck/core/tensor.hpp"
#include "poolcheck/targets/plugin/poison.hpp"

namespace poolcheck::plugin {

/// A buffer cannot touch both guards, so a case runs once against each.
enum class Side { end, start };

/// How the buffers of one call are laid out.
struct Placement {
  Side side;
  Poison contents;  ///< Of the outputs.
  Poison slack;     ///< Around every buffer.
};

/// An access that a kernel had no right to.
struct Trespass {
  std::ptrdiff_t offset;  ///< In bytes, from the start of the buffer.
  bool is_write;
};

/// A tensor's memory between two inaccessible regions. It is mapped when first placed, so each
/// forked worker has its own, and is then reused.
///
///     far guard | near guard | pages, which hold the buffer and its slack | near guard | far guard
class GuardedBuffer {
 public:
  enum class Zone { elsewhere, pages, near_guard, far_guard };

  GuardedBuffer(std::string_view name, std::size_t alignment, std::size_t readable_past_end)
      : name_(name), alignment_(alignment), readable_past_end_(readable_past_end) {}
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { unmap(); }

  /// A read-only copy. Both of these throw std::bad_alloc.
  const void* place_input(const Tensor& tensor, const Placement& placement);
  void* place_output(ElementType type, const Shape& shape, const Placement& placement);

  std::string_view name() const { return name_; }
  Tensor contents() const;
  /// A write that landed in the slack, where no guard could stop it.
  std::optional<Trespass> write_to_slack() const;
  /// "read past the end of the input, at byte offset 48 of a 48-byte buffer"
  std::string describe(const Trespass& trespass) const;

  // A signal handler may call these.
  Zone zone_of(const std::byte* address) const;
  std::ptrdiff_t offset_of(const std::byte* address) const { return address - data_.data(); }
  /// Lets a kernel that has touched the near guards or the input go on, until the next placement.
  bool give_way(bool to_writes);

 private:
  void place(ElementType type, const Shape& shape, const Placement& placement);
  void map(std::size_t bytes);
  void unmap();

  std::string_view name_;
  std::size_t alignment_;
  std::size_t readable_past_end_;

  std::span<std::byte> pages_;
  bool is_read_only_ = false;
  bool has_given_way_ = false;

  ElementType type_ = ElementType::f32;
  Shape shape_;
  Poison slack_ = Poison::strange;
  std::span<std::byte> before_, data_, after_;
};

}  // namespace poolcheck::plugin
