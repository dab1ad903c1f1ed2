#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "poolcheck/core/element_type.hpp"

namespace poolcheck::plugin {

/// What memory holds that a kernel must not rely on. No one value would do: a maximum can skip NaN,
/// a product with 0 hides a number, and any value is the right answer to some case.
enum class Poison {
  strange,  ///< A signalling NaN, which any arithmetic changes, or the lowest integer.
  highest,
  lowest
};

/// `bytes` holds whole elements.
void fill_with(Poison poison, ElementType type, std::span<std::byte> bytes);

/// The offset of the first element that is not the poison.
std::optional<std::size_t> first_change(Poison poison, ElementType type,
                                        std::span<const std::byte> bytes);

}  // namespace poolcheck::plugin
