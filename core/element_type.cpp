#include "poolcheck/core/element_type.hpp"

#include <cstdint>

#include "poolcheck/core/elements.hpp"

namespace poolcheck {
namespace {

template <class T>
constexpr ElementTraits native_traits(std::string_view name) {
  using Limits = std::numeric_limits<T>;
  return {name,
          sizeof(T),
          !Limits::is_integer,
          static_cast<Number>(Limits::lowest()),
          static_cast<Number>(Limits::max()),
          static_cast<Number>(Limits::epsilon()) / 2,
          Limits::is_integer ? 0 : static_cast<Number>(Limits::min()),
          static_cast<Number>(Limits::denorm_min())};
}

constexpr std::array<ElementTraits, kElementTypes.size()> kTraits{
    native_traits<double>("f64"),
    native_traits<float>("f32"),
    ElementTraits{"f16", 2, true, -65504, 65504, 0x1p-11L, 0x1p-14L, 0x1p-24L},
    ElementTraits{"bf16", 2, true, -0x1.fep127L, 0x1.fep127L, 0x1p-8L, 0x1p-126L, 0x1p-133L},
    native_traits<std::int8_t>("i8"),
    native_traits<std::uint8_t>("u8"),
    native_traits<std::int32_t>("i32"),
    native_traits<std::int64_t>("i64")};

}  // namespace

const ElementTraits& traits(ElementType type) { return kTraits[static_cast<std::size_t>(type)]; }

std::optional<ElementType> find_element_type(std::string_view name) {
  for (const ElementType type : kElementTypes) {
    if (traits(type).name == name) return type;
  }
  return std::nullopt;
}

Number load_element(ElementType type, const std::byte* from) {
  return read_element<Number>(type, from, 0);
}

void store_element(ElementType type, Number value, std::byte* to) {
  write_element(type, to, 0, value);
}

Number round_to(ElementType type, Number value) { return nearest_element(type, value); }

}  // namespace poolcheck
