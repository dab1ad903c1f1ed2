#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace poolcheck::optimized {

/// Lowers x86's sticky flag for invalid operations, and in the end restores the caller's flags.
/// <cfenv> would take far longer, as it visits the x87 unit too. Elsewhere the flag is never
/// raised.
class InvalidFlag {
 public:
  InvalidFlag(const InvalidFlag&) = delete;
  InvalidFlag& operator=(const InvalidFlag&) = delete;

#ifdef __SSE__
  InvalidFlag() {
    const unsigned wanted = (saved_ & ~_MM_EXCEPT_INVALID) | _MM_MASK_INVALID;
    if (wanted != saved_) _mm_setcsr(wanted);
  }
  ~InvalidFlag() {
    if (_mm_getcsr() != saved_) _mm_setcsr(saved_);
  }
  static bool is_raised() { return (_mm_getcsr() & _MM_EXCEPT_INVALID) != 0; }

 private:
  unsigned saved_ = _mm_getcsr();
#else
  InvalidFlag() = default;
  ~InvalidFlag() = default;
  static bool is_raised() { return false; }
#endif
};

}  // namespace poolcheck::optimized
