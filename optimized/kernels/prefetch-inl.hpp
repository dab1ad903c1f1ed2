// Fetches the parts of a large tensor that a kernel will soon need.

#if defined(POOLCHECK_OPTIMIZED_PREFETCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_PREFETCH_INL
#undef POOLCHECK_OPTIMIZED_PREFETCH_INL
#else
#define POOLCHECK_OPTIMIZED_PREFETCH_INL
#endif

#include <span>

#include "poolcheck/optimized/kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

/// As __builtin_prefetch numbers them. The second has room for more lines under way.
enum class Cache { first_level = 3, second_level = 2 };

/// The address need not lie in any object.
template <Cache Into = Cache::first_level>
HWY_INLINE void prefetch(const void* memory, std::int64_t bytes_ahead) {
  const std::intptr_t address = reinterpret_cast<std::intptr_t>(memory) + bytes_ahead;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer must not leave its object
  __builtin_prefetch(reinterpret_cast<const char*>(address), 0, static_cast<int>(Into));
}

/// One prefetch for each cache line of a block at `cell`.
template <class Tag, Cache Into = Cache::first_level, class Block>
HWY_INLINE void prefetch_block(Block /*block*/, const void* memory, std::int64_t cell,
                               std::int64_t bytes_ahead) {
  constexpr std::int64_t kCellBytes = sizeof(hn::TFromD<Tag>);
  POOLCHECK_UNROLL
  for (int byte = 0; byte < Block::kCount * kLaneCount<Tag> * kCellBytes; byte += kCacheLine) {
    prefetch<Into>(memory, (cell * kCellBytes) + byte + bytes_ahead);
  }
}

/// Fetches the input in the order of its addresses, at the pace of the output. Memory serves that
/// far better than the rows of a window side by side.
class Lookahead {
 public:
  /// `stack` has the rows of a window.
  HWY_INLINE Lookahead(const Rows& rows, std::span<const Stacks::Row> stack,
                       std::int64_t element_bytes) {
    if (rows.input_ahead == 0 || stack.empty()) return;
    const std::int64_t height = (stack.back().from - stack.front().from) * element_bytes;
    if (height > kMostHeight) return;
    ahead_ = rows.input_ahead + height;
    pace_ = (rows.from_cells * element_bytes << kFractionBits) / rows.to_cells;
  }

  HWY_INLINE bool is_on() const { return pace_ != 0; }

  /// For `cells` of a row's output, when `done` have been made. The row's input starts at `from`.
  /// It takes `Lines` cache lines at a time.
  template <int Lines>
  HWY_INLINE void fetch(const void* from, std::int64_t done, std::int64_t cells) const {
    std::int64_t at = ahead_ + (done * pace_ >> kFractionBits);
    for (const std::int64_t end = at + (cells * pace_ >> kFractionBits); at < end;) {
      POOLCHECK_UNROLL
      for (int line = 0; line < Lines; ++line, at += kCacheLine)
        prefetch<Cache::second_level>(from, at);
    }
  }

 private:
  static constexpr int kFractionBits = 8;
  /// Bytes. What is fetched from further ahead leaves the second-level cache before it is read.
  static constexpr std::int64_t kMostHeight = 512 << 10;

  std::int64_t ahead_ = 0;
  std::int64_t pace_ = 0;  ///< Bytes of input for a cell of output.
};

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
