#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/generators/situations.hpp"

namespace poolcheck {

/// A set of sizes: those from `least` to `most`, and of those only `values` if there are any.
struct Sizes {
  std::int64_t least = 0;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  std::vector<std::int64_t> values;  ///< In rising order.

  bool contains(std::int64_t size) const;
  bool operator==(const Sizes&) const = default;
};

/// Some versions of one family, both ends included.
struct OpsetRange {
  std::string family;
  int first = 0;
  int last = std::numeric_limits<int>::max();

  bool contains(const Opset& opset) const;
  bool operator==(const OpsetRange&) const = default;
};

/// The cases that meet all of these conditions. An empty list sets none.
struct Support {
  std::vector<OpsetRange> opsets;
  std::vector<std::string> ops;
  std::vector<ElementType> types;
  std::optional<bool> indices;
  /// The values that each may have. One that a case leaves out must mean the same as one of them.
  Attributes attributes;
  std::vector<const Situation*> without;

  // Of the principal plan, so that they mean the same in every opset.
  Sizes spatial_rank, batch, channels;
  Sizes input, output, kernel, stride, dilation, pad;  ///< Hold on every axis.

  bool includes(const Opset& opset, const std::string& op) const;
  /// An invalid case has no plan, so only its opset and operator count.
  bool includes(Expectation& expectation) const;
  bool operator==(const Support&) const = default;
};

/// Each with its key in a declaration.
inline constexpr std::array<std::pair<const char*, Sizes Support::*>, 9> kSizesOfSupport{
    {{"spatial_rank", &Support::spatial_rank},
     {"batch", &Support::batch},
     {"channels", &Support::channels},
     {"input", &Support::input},
     {"output", &Support::output},
     {"kernel", &Support::kernel},
     {"stride", &Support::stride},
     {"dilation", &Support::dilation},
     {"pad", &Support::pad}}};

/// What a target says that it supports.
struct Capabilities {
  /// Whether it listed `supports`. If not, it may call any case unsupported.
  bool is_declared = false;
  /// A case must be in one of these.
  std::vector<Support> supports{Support()};
  /// The target gets each case in each of these. If there are none, in its opset's own.
  std::vector<Layout> layouts;
  bool takes_invalid_cases = true;
  /// The default of --cases, which also scales the budgets of shrinking and diagnosis.
  std::optional<std::int64_t> gate_cases;
  /// The declaration as one line of JSON, for reports. Empty if there is none.
  std::string text;

  bool includes(Expectation& expectation) const;
};

/// An empty text declares nothing. Throws an InputError that starts with `source`.
Capabilities parse_capabilities(const std::string& text, const std::string& source);

/// The cases of `wanted` that are inside `own`, in the layouts of `own`. Nothing if there are none.
std::optional<Capabilities> narrowed(const Capabilities& own, const Capabilities& wanted);

/// Whether two values of an attribute differ only in spelling, as `true` and 1 do.
bool is_same_setting(const Scalar& left, const Scalar& right);

}  // namespace poolcheck
