#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <string_view>

#include "poolcheck/trials/kernel_slips.hpp"
#include "poolcheck/trials/semantic_slips.hpp"

namespace poolcheck::trials {

inline constexpr auto kSlips = [] {
  std::array<Slip, kSemanticSlips.size() + kKernelSlips.size()> all;
  auto next = std::ranges::copy(kSemanticSlips, all.begin()).out;
  for (Slip slip : kKernelSlips) {
    slip.kind = SlipKind::kernel;
    *next++ = slip;
  }
  return all;
}();

/// Throws an InputError with the nearest name.
const Slip& slip_named(std::string_view name);

/// The slips that one implementation makes. With none it is correct.
class Slips {
 public:
  /// Looked up while compiling, so a misspelt one does not build.
  struct Name {
    consteval Name(const char* text) {
      while (kSlips.at(number).name != text) ++number;
    }
    std::size_t number = 0;
  };

  Slips() = default;
  /// `names` is "NAME[+NAME...]", or "none". Throws InputError.
  explicit Slips(std::string_view names);

  bool has(Name name) const { return made_[name.number]; }

 private:
  std::bitset<kSlips.size()> made_;
};

}  // namespace poolcheck::trials
