#include "poolcheck/targets/plugin/poison.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace poolcheck::plugin {
namespace {

/// One element, repeated.
using Pattern = std::array<std::byte, 256>;

void store_poison(Poison poison, ElementType type, std::byte* to) {
  const auto store_bits = [&](auto bits) { std::memcpy(to, &bits, sizeof bits); };
  if (poison == Poison::highest) return store_element(type, traits(type).highest, to);
  if (poison == Poison::strange) {
    if (type == ElementType::f64) return store_bits(std::uint64_t{0xFFF5A5A5A5A5A5A5});
    if (type == ElementType::f32) return store_bits(std::uint32_t{0xFFA5A5A5});
    if (type == ElementType::f16) return store_bits(std::uint16_t{0xFDA5});
    if (type == ElementType::bf16) return store_bits(std::uint16_t{0xFFA5});
  }
  store_element(type, traits(type).lowest, to);
}

const Pattern& pattern_of(Poison poison, ElementType type) {
  static const auto kPatterns = [] {
    std::array<std::array<Pattern, kElementTypes.size()>, 3> patterns{};
    for (const Poison each : {Poison::strange, Poison::highest, Poison::lowest}) {
      for (const ElementType element : kElementTypes) {
        Pattern& pattern = patterns[static_cast<int>(each)][static_cast<int>(element)];
        for (std::size_t at = 0; at < pattern.size(); at += traits(element).bytes)
          store_poison(each, element, &pattern[at]);
      }
    }
    return patterns;
  }();
  return kPatterns[static_cast<int>(poison)][static_cast<int>(type)];
}

}  // namespace

void fill_with(Poison poison, ElementType type, std::span<std::byte> bytes) {
  const Pattern& pattern = pattern_of(poison, type);
  for (std::size_t at = 0; at < bytes.size(); at += pattern.size())
    std::memcpy(&bytes[at], pattern.data(), std::min(pattern.size(), bytes.size() - at));
}

std::optional<std::size_t> first_change(Poison poison, ElementType type,
                                        std::span<const std::byte> bytes) {
  const Pattern& pattern = pattern_of(poison, type);
  for (std::size_t at = 0; at < bytes.size(); at += pattern.size()) {
    const auto part = bytes.subspan(at, std::min(pattern.size(), bytes.size() - at));
    if (std::memcmp(part.data(), pattern.data(), part.size()) == 0) continue;
    const std::size_t offset = at + (std::ranges::mismatch(part, pattern).in1 - part.begin());
    return offset - (offset % traits(type).bytes);
  }
  return std::nullopt;
}

}  // namespace poolcheck::plugin
