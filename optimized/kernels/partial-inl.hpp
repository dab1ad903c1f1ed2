// How kernels read, combine and write partial results, for any operation.
//
// An operation Op is a partial result with one window in each lane. It derives from Values or
// ValuesAndExtras, and has:

//   Op::identity()                the result of no tap
//   Op::combine(earlier, later)
// With extras, it also has:
//   Op::of_tap(values, index)
//   Op::moved(result, index)      a result of an earlier pass, as a tap of this one
// It may have Op::combine_real, which is quicker where `earlier` holds a tap in every lane.

#if defined(POOLCHECK_OPTIMIZED_PARTIAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POOLCHECK_OPTIMIZED_PARTIAL_INL
#undef POOLCHECK_OPTIMIZED_PARTIAL_INL
#else
#define POOLCHECK_OPTIMIZED_PARTIAL_INL
#endif

#include <type_traits>

#include "poolcheck/optimized/kernels/codecs-inl.hpp"
#include "poolcheck/optimized/kernels/prefetch-inl.hpp"
#include "poolcheck/optimized/kernels/quotients-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace poolcheck::optimized::HWY_NAMESPACE {

template <class Op>
constexpr bool kIsUnrolled = Op::kIsCommon && kIsModern;

template <class Op>
constexpr int kBlockVectors =
    kIsUnrolled<Op> ? kMostVectors
                    : 1 + (kIsModern && Op::kHasExtras && sizeof(typename Op::Lane) == 4 ? 1 : 0);

enum class Ordered { never, with_minus_zero, always };

template <class T>
struct Values {
  using Lane = T;
  using Tag = hn::ScalableTag<T>;
  static constexpr bool kHasExtras = false;
  /// Networks use it, so it is worth the compile time of more specialised kernels.
  static constexpr bool kIsCommon = false;
  static constexpr bool kDivides = false;
  /// The order of the taps matters in these cases.
  static constexpr Ordered kOrdered = Ordered::never;

  hn::Vec<Tag> value;
};

template <class T>
struct ValuesAndExtras {
  using Lane = T;
  using Tag = hn::ScalableTag<T>;
  using Extra = hwy::MakeSigned<T>;
  using ExtraTag = hn::RebindToSigned<Tag>;
  static constexpr bool kHasExtras = true;
  static constexpr bool kIsCommon = false;
  static constexpr bool kDivides = false;
  static constexpr Ordered kOrdered = Ordered::always;

  hn::Vec<Tag> value;
  hn::Vec<ExtraTag> extra;
};

template <class Op>
HWY_INLINE Op tap_of(hn::Vec<typename Op::Tag> values, [[maybe_unused]] std::int64_t index) {
  if constexpr (Op::kHasExtras) {
    return Op::of_tap(values, hn::Set(typename Op::ExtraTag(), static_cast<Op::Extra>(index)));
  } else {
    return {{values}};
  }
}

template <class Op>
HWY_INLINE Op combine_real(Op earlier, Op later) {
  if constexpr (requires { &Op::combine_real; }) {
    return Op::combine_real(earlier, later);
  } else {
    return Op::combine(earlier, later);
  }
}

/// `tap` in the lanes of `mask`, and the identity in the others.
template <class Op>
HWY_INLINE Op only_in(hn::Mask<typename Op::Tag> mask, Op tap) {
  tap.value = hn::IfThenElse(mask, tap.value, Op::identity().value);
  if constexpr (Op::kHasExtras) {
    tap.extra = hn::IfThenElse(hn::RebindMask(typename Op::ExtraTag(), mask), tap.extra,
                               Op::identity().extra);
  }
  return tap;
}

/// The partial results of a block, one for each of its vectors. Initialise one with braces: an
/// implicit constructor is not compiled for the target, and older NEON vectors need that.
template <class Op, class Block>
struct Results {
  static HWY_INLINE Results identity() {
    Results results{};
    POOLCHECK_UNROLL
    for (Op& result : results.vectors) result = Op::identity();
    return results;
  }

  template <class Codec = Unchanged<typename Op::Lane>>
  static HWY_INLINE Results of_tap(Block block, Source from, std::int64_t cell,
                                   std::int64_t index) {
    const auto* elements = static_cast<const Codec::Element*>(from.values) + cell;
    Results results{};
    POOLCHECK_UNROLL
    for (int at = 0; at < Block::kCount; ++at) {
      const auto values = Codec::widen(block.load(typename Codec::ElementTag(), elements, at));
      results.vectors[at] = tap_of<Op>(values, index);
      if constexpr (Op::kHasExtras) {
        if (from.extras == nullptr) continue;
        const typename Op::ExtraTag tag;
        const auto extras = block.load(tag, static_cast<const Op::Extra*>(from.extras) + cell, at);
        results.vectors[at] =
            Op::moved({{values, extras}}, hn::Set(tag, static_cast<Op::Extra>(index)));
      }
    }
    return results;
  }

  static HWY_INLINE Results load(Block block, Cells from, std::int64_t cell) {
    return of_tap(block, {from.values, from.extras}, cell, 0);
  }

  template <bool IsReal = false>
  HWY_INLINE Results then(const Results& later) const {
    Results results{};
    POOLCHECK_UNROLL
    for (int at = 0; at < Block::kCount; ++at) {
      results.vectors[at] = IsReal ? combine_real(vectors[at], later.vectors[at])
                                   : Op::combine(vectors[at], later.vectors[at]);
    }
    return results;
  }

  template <class Codec = Unchanged<typename Op::Lane>>
  HWY_INLINE void store(Block block, Cells to, std::int64_t cell, bool to_even = false) const {
    POOLCHECK_UNROLL
    for (int at = 0; at < Block::kCount; ++at) {
      block.store(Codec::narrow(vectors[at].value, to_even), typename Codec::ElementTag(),
                  static_cast<Codec::Element*>(to.values) + cell, at);
      if constexpr (Op::kHasExtras) {
        block.store(vectors[at].extra, typename Op::ExtraTag(),
                    static_cast<Op::Extra*>(to.extras) + cell, at);
      }
    }
  }

  std::array<Op, Block::kCount> vectors;
};

template <class Op, class Codec>
HWY_INLINE Source advanced(Source from, std::int64_t cells) {
  from.values = static_cast<const Codec::Element*>(from.values) + cells;
  if constexpr (Op::kHasExtras) {
    if (from.extras != nullptr) from.extras = static_cast<const Op::Extra*>(from.extras) + cells;
  }
  return from;
}

template <class Op>
HWY_INLINE Cells advanced(Cells to, std::int64_t cells, std::int64_t cell_bytes) {
  to.values = static_cast<std::byte*>(to.values) + (cells * cell_bytes);
  if constexpr (Op::kHasExtras) to.extras = static_cast<Op::Extra*>(to.extras) + cells;
  return to;
}

/// Carries out a Finishing, and stores.
template <class Op, class Codec>
class Ending {
  using Lane = Op::Lane;

 public:
  HWY_INLINE Ending(const Finishing& finishing, double divisor, bool is_last)
      : divides_(finishing.divides && is_last),
        narrows_(!std::is_same_v<typename Codec::Element, Lane> && finishing.writes_elements),
        rounds_to_even_(finishing.rounds_to_even) {
    if constexpr (Op::kDivides)
      divisors_ = Divisors<Lane>::all(static_cast<Lane>(finishing.divisor * divisor));
  }

  HWY_INLINE std::int64_t cell_bytes() const {
    return narrows_ ? sizeof(typename Codec::Element) : sizeof(Lane);
  }

  /// For one vector of f32, whose divisors are also multiples of `factors`.
  template <class Block>
  HWY_INLINE void write_times(Floats factors, Floats reciprocals, Results<Op, Block> results,
                              Block block, Cells to, std::int64_t cell) const {
    Floats& sums = results.vectors[0].value;
    sums = quotient(sums, hn::Mul(divisors_.whole, factors), hn::Mul(divisors_.high, reciprocals));
    results.store(block, to, cell);
  }

  template <class Block>
  HWY_INLINE void write(Results<Op, Block> results, Block block, Cells to,
                        std::int64_t cell) const {
    if constexpr (Op::kDivides) {
      if (divides_) {
        POOLCHECK_UNROLL
        for (Op& sum : results.vectors) sum.value = divisors_.divide(sum.value);
      }
    }
    if (narrows_) return results.template store<Codec>(block, to, cell, rounds_to_even_);
    results.store(block, to, cell);
  }

 private:
  Divisors<Lane> divisors_{};
  bool divides_;
  bool narrows_;
  bool rounds_to_even_;
};

}  // namespace poolcheck::optimized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
