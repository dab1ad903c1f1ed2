// Kept apart from the slips, which owe nothing to the catalogue of causes.
#include "poolcheck/trials/right_names.hpp"

#include <algorithm>
#include <array>

#include "poolcheck/trials/slips.hpp"

namespace poolcheck::trials {
namespace {

struct RightName {
  Slips::Name slip;
  std::string_view cause;
};

constexpr auto kRightNames = std::to_array<RightName>({
    // Attributes
    {"ceil-mode-ignored", "ignores-ceil-mode"},
    {"dilations-ignored", "ignores-dilation"},
    {"storage-order-ignored", "ignores-storage-order"},
    {"include-pad-ignored", "omits-padding"},
    {"include-pad-by-default", "counts-padding"},
    {"strides-default-to-kernel", "wrong-default-stride"},
    {"strides-reversed", "mixes-stride-axes"},
    {"pads-interleaved", "misorders-pads"},
    {"end-pads-copy-begin", "symmetric-pads"},
    {"p-always-two", "ignores-p"},
    {"p-truncated", "truncates-p"},
    {"stride-defaults-to-one", "wrong-default-stride"},
    {"exclude-pad-by-default", "omits-padding"},
    {"override-ignored", "ignores-divisor-override"},
    {"exclude-pad-ignored", "counts-padding"},
    {"axis-ignored", "indices-over-tensor"},
    {"index-type-ignored", "ignores-index-type"},
    {"valid-keeps-pads", "ignores-padding-mode"},
    {"valid-keeps-pads", "pads-under-valid"},
    {"pad-in-onnx-order", "misorders-pads"},
    {"nhwc-kernel-entries", "mixes-kernel-axes"},
    // Sizes
    {"extent-kernel-times-dilation", "extent-too-long"},
    {"negative-room-truncated", "makes-up-window"},
    {"valid-rounds-up", "rounds-valid-up"},
    {"valid-rounds-down", "ignores-ceil-mode"},
    {"valid-rounds-down", "rounds-valid-down"},
    {"ceil-adds-to-exact-fit", "ceil-adds-window"},
    {"round-mode-under-valid", "rounds-valid-up"},
    {"late-window-kept", "keeps-late-window"},
    {"late-window-at-edge-kept", "keeps-late-window"},
    {"late-window-last-axis-only", "keeps-late-window"},
    {"late-test-without-pad", "late-test-ignores-pad"},
    {"late-window-dropped-under-floor", "drops-padded-window"},
    {"ceil-drops-like-torch", "drops-late-window"},
    {"ceil-torch-drops-all", "drops-late-window"},
    {"ceil-torch-drops-all", "drops-every-late-window"},
    {"same-ignores-dilation", "same-ignores-dilation"},
    {"same-lower-as-upper", "swaps-same-sides"},
    {"same-odd-cell-first", "swaps-same-sides"},
    {"same-size-rounded-down", "same-rounds-down"},
    {"same-ignores-stride", "same-pads-whole-kernel"},
    {"same-padding-negative", "negative-same-padding"},
    // Windows
    {"dilated-start-clamped", "clamps-dilated-start"},
    {"overhang-shifted-back", "slides-window-inside"},
    {"adaptive-end-rounded-down", "disjoint-adaptive-windows"},
    {"adaptive-fixed-kernel", "equal-adaptive-windows"},
    {"adaptive-float-scale", "float32-adaptive-bounds"},
    // Maxima
    {"maximum-pads-with-zero", "zero-padding"},
    {"maximum-overhang-zero", "zero-padding"},
    {"maximum-overhang-zero", "zero-overhang"},
    {"maximum-starts-at-minus-127", "finite-fill"},
    {"maximum-starts-at-minus-1e30", "finite-fill"},
    {"maximum-starts-at-tiny", "starts-at-least-positive"},
    {"maximum-starts-at-lowest", "starts-at-lowest-finite"},
    {"maximum-skips-nan", "skips-nan"},
    {"subnormals-flushed", "flushes-subnormals"},
    {"infinity-saturates", "clamps-infinity"},
    // Averages
    {"divisor-counts-overhang", "counts-overhang"},
    {"divisor-counts-gaps", "counts-dilation-gaps"},
    {"divisor-omits-same-padding", "omits-padding"},
    {"divisor-whole-kernel", "divides-by-kernel"},
    {"override-whole-windows-only", "ignores-divisor-override"},
    {"integer-average-floors", "wrong-integer-rounding"},
    {"integer-average-half-away", "wrong-integer-rounding"},
    {"sum-skips-nan", "sum-skips-nan"},
    {"infinite-sum-is-nan", "infinite-sum-is-nan"},
    // Norms
    {"lp-signed", "lp-without-abs"},
    {"lp-absolute", "lp-with-abs"},
    {"lp-epsilon", "lp-adds-epsilon"},
    {"lp-scaled-to-kernel", "lp-scales-cut-window"},
    {"lp-undivided", "does-not-divide"},
    {"lp-mean-under-root", "lp-of-mean"},
    // Indices
    {"index-per-plane", "indices-per-plane"},
    {"index-without-batch", "indices-per-image"},
    {"index-whole-tensor", "indices-over-tensor"},
    {"adaptive-index-whole-tensor", "indices-over-tensor"},
    {"index-counts-padding", "indices-count-padding"},
    {"index-undilated", "indices-ignore-dilation"},
    {"index-skips-nan", "index-misses-nan"},
    {"index-of-lowest-unset", "unset-index"},
    // Breakdowns
    {"crash-on-same-dilated", "crashes-on-dilated-same"},
    {"crash-on-empty-batch", "crashes-on-empty-input"},
    {"crash-on-empty-batch", "crashes-on-empty-output"},
    {"refuses-uneven-pads", "refuses-uneven-pads"},
    {"refuses-kernel-above-input", "refuses-oversized-window"},
    // Kernels
    {"row-vector-undilated", "taps-ignore-dilation"},
    {"interior-starts-early", "reads-next-row"},
    {"interior-ends-late", "reads-next-row"},
    {"block-drops-nan", "skips-nan"},
    {"block-drops-nan", "nan-upsets-maximum"},      // Whether a NaN wins depends on its channel.
    {"global-tail-zero-filled", "starts-at-zero"},  // No plane with a tail tells the two apart.
    {"last-pass-dropped", "misses-last-tap"},
    {"passes-spill-narrow", "narrow-sums"},
    {"global-7x7-short", "misses-last-tap"},
    {"3x3-vector-corner", "misses-last-tap"},
    {"3x3-despite-dilation", "taps-ignore-dilation"},
    {"index-in-16-bits", "narrow-indices"},
    {"index-in-byte-lanes", "narrow-indices"},
    {"index-in-float-lanes", "indices-in-element-type"},
    {"byte-sum-in-16-bits", "sum-overflows"},
    {"byte-sum-saturates", "sum-overflows"},
    {"half-accumulator", "narrow-sums"},
    {"double-sum-in-float", "narrows-to-f32"},
    {"double-maximum-in-float", "narrows-to-f32"},
    {"i64-maximum-in-double", "integers-through-f64"},
    {"u8-compared-signed", "wrong-signedness"},
    {"half-compared-as-bits", "compares-bits"},
    {"bf16-truncated", "truncates-result"},
    {"half-reciprocal", "narrow-sums"},
    {"float-reciprocal", "narrows-to-f32"},
});

}  // namespace

std::vector<std::string_view> right_names_of(const Slip& slip) {
  std::vector<std::string_view> names;
  for (const RightName& right : kRightNames) {
    if (kSlips.at(right.slip.number).name == slip.name) names.push_back(right.cause);
  }
  return names;
}

bool is_rightly_named(const Finding& finding, const Slip& slip) {
  return !finding.cause || std::ranges::count(right_names_of(slip), *finding.cause) > 0;
}

}  // namespace poolcheck::trials
