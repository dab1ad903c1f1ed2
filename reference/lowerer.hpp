#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/reference/lowering.hpp"

namespace poolcheck {

/// Ends the lowering of an invalid case.
class RuleBroken : public std::runtime_error {
 public:
  /// `rule` is a short name, and a literal.
  RuleBroken(const char* rule, const std::string& why) : std::runtime_error(why), rule_(rule) {}
  const char* rule() const { return rule_; }

 private:
  const char* rule_;
};

/// What a family's file works with: it reads the case's attributes, and records plans and rules.
/// Rules go by their short names. Whatever finds the case invalid throws RuleBroken.
class Lowerer {
 public:
  Lowerer(const Case& question, const OperatorVersion& version, Lowering& lowering);

  const Case& question() const { return question_; }
  const OperatorVersion& version() const { return version_; }
  const Shape& shape() const { return question_.input.shape(); }

  /// Null where the attribute is absent or null.
  const Attribute* find(std::string_view name) const;
  /// Makes an absent attribute an error.
  void require(std::string_view name) const;
  std::int64_t integer(std::string_view name, std::int64_t fallback) const;
  double real(std::string_view name, double fallback) const;
  bool flag(std::string_view name, bool fallback) const;

  enum class Letters { exact, any_case };
  /// One of `choices`, as spelt there. The first is the default.
  std::string_view choice(std::string_view name, std::initializer_list<std::string_view> choices,
                          Letters letters) const;

  /// One integer or a list of them, each at least `minimum`. Empty where absent.
  std::vector<std::int64_t> integers(std::string_view name, std::int64_t minimum) const;
  /// A list of exactly `count` integers. Where absent they are all `minimum`.
  std::vector<std::int64_t> list(std::string_view name, std::size_t count,
                                 std::int64_t minimum) const;

  /// A plan with the input's type and sizes, and windows of one element. The caller has checked
  /// that the input has a spatial axis.
  Plan start_plan(Layout layout = Layout::planar, bool has_batch_axis = true) const;
  void set_principal(Plan plan);
  const Plan& principal() const { return lowering_.plan(); }

  /// For each further reading of an open rule, adds the plans that `change(plan, reading number)`
  /// makes of the present ones, unless they are there already.
  void add_readings(std::string_view rule, const std::function<void(Plan&, std::size_t)>& change);
  /// `rule` is open, and refusal is its last reading.
  void allow_refusal(std::string_view rule);

  // The rules to name when an answer is wrong. A later call names a more specific rule.
  void shape_follows(std::string_view rule);
  void indices_follow(std::string_view rule);
  void values_follow(std::string_view rule);
  void overhang_follows(std::string_view rule);

 private:
  const Scalar* find_scalar(std::string_view name) const;
  void note_open(const Rule& rule);

  const Case& question_;
  const OperatorVersion& version_;
  Lowering& lowering_;
  /// Those that are not null. A scan that compares lengths first beats the map's search.
  std::vector<std::pair<std::string_view, const Attribute*>> attributes_;
};

inline constexpr auto kAnyCase = Lowerer::Letters::any_case;

}  // namespace poolcheck
