#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/formats/models/pool_node.hpp"

namespace poolcheck {

/// One thing that a scan has to say about a layer.
struct Remark {
  /// The gravest first. The first three are hazards.
  enum class Kind {
    invalid,    ///< It breaks a rule of its own opset.
    differs,    ///< The same-looking layer means something else in the destination.
    open_rule,  ///< Its shape or values depend on the reading of an open rule.
    unchecked,  ///< Too little is known to tell.
    note
  };
  /// As results.json spells them, in the order above.
  static constexpr std::array<std::string_view, 5> kKindNames{"invalid", "differs", "open-rule",
                                                              "unchecked", "note"};

  Kind kind = Kind::note;
  std::string text;       ///< Whole sentences.
  std::string condition;  ///< On open sizes, as in "H mod 2 = 1". Empty if it always holds.
  std::vector<std::string> rules;
  std::string advice;  ///< What to write instead. May be empty.

  bool is_hazard() const { return kind < Kind::unchecked; }
  bool operator==(const Remark&) const = default;
};

constexpr std::string_view name(Remark::Kind kind) {
  return Remark::kKindNames.at(static_cast<std::size_t>(kind));
}

/// A pooling node of a scanned model, and what the scan says of it.
struct Layer {
  std::string model;  ///< The path, as it was given.
  PoolNode node;
  std::string version;  ///< Of the operator: "MaxPool-12".
  /// The layer as `--to` would have it, where the same-looking one means the same. May be empty.
  std::string counterpart;
  std::vector<Remark> remarks;  ///< The gravest first.

  bool is_hazard() const { return !remarks.empty() && remarks.front().is_hazard(); }
  /// The kind of its gravest remark, or "ok" if all are notes.
  std::string_view status() const {
    return remarks.empty() || remarks.front().kind == Remark::Kind::note
               ? "ok"
               : name(remarks.front().kind);
  }
  /// "if_1/then_branch/pool"
  std::string title() const {
    return node.scope.empty() ? node.name : node.scope + "/" + node.name;
  }
  bool operator==(const Layer&) const = default;
};

}  // namespace poolcheck
