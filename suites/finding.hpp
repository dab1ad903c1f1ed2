#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/case.hpp"
#include "poolcheck/core/rule.hpp"

namespace poolcheck {

enum class FailureKind {
  shape,
  value,
  index,
  type,
  refusal,
  accepted_invalid,
  crash,
  timeout,
  memory,
  protocol
};

inline constexpr std::array<std::string_view, 10> kFailureKindNames{
    "shape", "value",   "index",  "type",    "refusal", "accepted-invalid",
    "crash", "timeout", "memory", "protocol"};

constexpr std::string_view name(FailureKind kind) {
  return kFailureKindNames[static_cast<std::size_t>(kind)];
}

/// Throws an InputError with the nearest name.
FailureKind kind_named(const std::string& name);

/// All failures of one target that have one cause or, where none is known, go wrong in one way.
struct Finding {
  std::string id;  ///< Stable across runs and seeds; lower-case hexadecimal.
  std::string target;
  FailureKind kind = FailureKind::value;
  Rule rule;
  std::optional<std::string> cause;
  bool flaky = false;                ///< The failure did not repeat.
  std::int64_t count = 0;            ///< A failure with two causes counts for both.
  std::int64_t accepted_count = 0;   ///< The part of `count` that the baseline covers.
  std::vector<std::string> reasons;  ///< Of the baseline entries that cover that part.
  std::vector<Opset> opsets;         ///< Every version it was seen in, in order.
  std::vector<std::string> origins;  ///< The first few failures: "case 17", "cases.jsonl:3".

  // The rest describes the shrunk case, which the baseline covers only if it covers all failures.
  Case shrunk;
  std::string message;             ///< "output[0, 0, 1] is 6, expected 3"
  std::vector<std::string> paths;  ///< The target's code paths that gave `actual`.
  Answer expected;  ///< The reference's, under the readings that `actual` is closest to.
  std::optional<Answer> actual;              ///< None after a crash or timeout.
  std::vector<std::int64_t> wrong_elements;  ///< Flat positions, for the kinds value and index.

  std::string explanation;              ///< The cause in words: "pads a maximum with zeros".
  std::vector<std::string> conditions;  ///< What all failures share: "with more than 32 channels".
  std::vector<std::string> situations;  ///< The same, as a baseline names it.
  std::vector<std::string> types;       ///< The element types, if only some fail.
  std::vector<std::string> ops;         ///< Every operator it was seen in, in order.
  /// The ids that its failures have by their own operators, kinds and rules.
  std::vector<std::string> aliases;
  /// If it joins failures of several roots, the ids of those. One of them is `id`.
  std::vector<std::string> parts;

  bool accepted() const { return accepted_count == count; }
  /// Whether that is its id, or that of a part.
  bool has_id(std::string_view other) const;
  bool shares_id_with(const Finding& other) const;
};

/// The id of a finding that has a cause.
std::string finding_id(const std::string& target, const std::string& family,
                       const std::string& cause);
/// The id of one that has none.
std::string finding_id(const std::string& target, const std::string& family, const std::string& op,
                       FailureKind kind, const std::string& rule);
/// Whether it has the form of these ids, and so is safe as the name of a file.
bool is_finding_id(std::string_view text);

/// Those beyond the baseline first, then by opset and operator.
void sort_findings(std::vector<Finding>& findings);

}  // namespace poolcheck
