#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

namespace poolcheck {

using Seconds = std::chrono::duration<double>;

/// Between looks at what poll cannot wait for.
inline constexpr Seconds kLookInterval{0.05};

/// A time after which to stop waiting. It may be infinitely far.
class Deadline {
 public:
  explicit Deadline(Seconds allowed) : allowed_(allowed) {}

  Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }
  Seconds left() const { return allowed_ - elapsed(); }
  bool has_passed() const { return left() <= Seconds(0); }
  /// What is left, up to `most`, as the timeout of poll.
  int milliseconds(Seconds most) const {
    return static_cast<int>(std::ceil(std::clamp(left(), Seconds(0), most).count() * 1000));
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds allowed_;
};

}  // namespace poolcheck
