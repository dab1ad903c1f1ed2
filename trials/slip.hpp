#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace poolcheck::trials {

enum class SlipKind {
  kernel,    ///< The rules are understood, and one code path, size or type gets them wrong.
  semantic,  ///< A rule is misunderstood, on every code path.
  crash,
  refusal
};

constexpr std::string_view name(SlipKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"kernel", "semantic", "crash", "refusal"};
  return kNames[static_cast<std::size_t>(kind)];
}

/// One deliberate mistake in runtime/. Search for its name to find the lines.
struct Slip {
  std::string_view name;
  /// One in which it breaks a stated or settled rule. It acts wherever its lines run.
  std::string_view opset;
  std::string_view sentence;
  SlipKind kind = SlipKind::semantic;
};

}  // namespace poolcheck::trials
