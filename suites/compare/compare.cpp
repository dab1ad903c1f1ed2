#include "poolcheck/suites/compare/compare.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/translation/runs.hpp"
#include "poolcheck/suites/compare/groups.hpp"
#include "poolcheck/suites/compare/looks.hpp"

namespace poolcheck::translation {
namespace {

using Spellings = std::array<std::optional<Spelling>, 2>;

bool is_whole(const std::optional<Spelling>& spelling) {
  return spelling && spelling->lost.empty();
}

bool has_global_pools(const Opset& opset) {
  return std::ranges::any_of(family_of(opset).operators, [](const OperatorVersion& version) {
    return version.op.starts_with("Global");
  });
}

/// What `own` allows beyond its principal reading, and `other` does not.
void add_latitude(const Lowering& own, const Lowering& other, std::size_t side,
                  std::vector<Sign>& signs) {
  for (std::size_t number = 1; number < own.interpretations.size(); ++number) {
    const Interpretation& interpretation = own.interpretations[number];
    const auto is_allowed = [&](const Interpretation& allowed) {
      return differing_aspects(interpretation.plan, allowed.plan).empty();
    };
    if (interpretation.departures.size() > 1 ||
        std::ranges::any_of(other.interpretations, is_allowed))
      continue;
    Lowering read = own;
    read.interpretations = {interpretation};
    const Reading reading = interpretation.departures.front();
    Discrepancy discrepancy = discrepancies(read, other).front();
    if (discrepancy.rules.empty()) discrepancy.rules.emplace_back();
    discrepancy.rules.front() = reading.rule;
    signs.push_back({std::move(discrepancy), side, reading, number});
  }
  if (own.refusal && !other.refusal && !has_undefined_window(other.plan()))
    signs.push_back({{Aspect::validity, {own.refusal->rule}}, side, own.refusal, std::nullopt});
}

/// The one rule about data, not plans, whose standing differs between families.
std::optional<Difference> nan_difference(const std::array<Header, 2>& headers,
                                         const std::array<std::set<std::string>, 2>& max_pools) {
  std::array<const Rule*, 2> rules{};
  for (std::size_t side = 0; side < 2; ++side)
    rules[side] = &family_of(headers[side].opset).rule("nan-maximum");
  if ((rules[0]->standing == Standing::open) == (rules[1]->standing == Standing::open))
    return std::nullopt;
  const std::size_t side = rules[0]->standing == Standing::open ? 0 : 1;
  const Tensor input(ElementType::f32, headers[0].shape, {1, kNaN});
  Counterexample example{case_of(headers[0], input), case_of(headers[1], input)};
  Expectation lenient(side == 0 ? example.first : example.second);
  Outputs skipped = lenient.evaluation(0).principal;
  skipped.output.set(0, lenient.evaluation(0).elements.front().alternative);
  example.first_answer = example.second_answer = lenient.principal();
  (side == 0 ? example.first_answer : example.second_answer) = skipped;
  return Difference{.aspect = Aspect::reduction,
                    .rules = {rules[side], rules[1 - side]},
                    .reading = Reading{rules[side], 1},
                    .side = side,
                    .operators = {{{max_pools[0].begin(), max_pools[0].end()},
                                   {max_pools[1].begin(), max_pools[1].end()}}},
                    .condition = {"a window holds a NaN"},
                    .layers = 1,
                    .example = std::move(example)};
}

class Comparer {
 public:
  Comparer(const Opset& first, const Opset& second) : result_{{first, second}} {}

  OpsetComparison compare() {
    // The fewest axes on which both pool two elements.
    Look pair_of_two{.kind = Look::Kind::global};
    Spellings spellings;
    do {
      pair_of_two.axes.emplace_back();
      Shape shape(pair_of_two.axes.size() + 2, 1);
      shape.back() = 2;
      set_input(pair_of_two, shape);
      spellings = spell_both(pair_of_two);
    } while (lower(spellings[0]->header).violation || lower(spellings[1]->header).violation);

    for_each_look(pair_of_two.axes.size(), [&](const Look& look, const std::vector<Shape>& shapes) {
      if (look.kind == Look::Kind::windowed) return try_look(look, shapes);
      if (look.kind == Look::Kind::global && !has_global_pools(result_.opsets[0]) &&
          !has_global_pools(result_.opsets[1]))
        return;
      // A kernel that stands for a global pool follows the input.
      for (const Shape& shape : shapes) try_look(look, {shape});
    });
    result_.differences = groups_.differences();
    if (auto difference = nan_difference({spellings[0]->header, spellings[1]->header}, max_pools_))
      result_.differences.push_back(std::move(*difference));
    std::ranges::stable_sort(result_.differences, {}, [](const Difference& one) {
      return std::tuple(one.reading.has_value(), one.aspect == Aspect::validity, one.aspect);
    });
    std::ranges::stable_sort(result_.gaps, {}, &Gap::side);
    return std::move(result_);
  }

 private:
  Spellings spell_both(const Look& look) const {
    return {spell(look, result_.opsets[0]), spell(look, result_.opsets[1])};
  }

  /// Whether the two looks are written alike in that opset.
  bool spells_alike(const Look& look, const Look& other, std::size_t side) const {
    const auto one = spell(look, result_.opsets[side]);
    return !one || one->header == spell(other, result_.opsets[side])->header;
  }

  void try_look(Look look, const std::vector<Shape>& shapes) {
    set_input(look, shapes.front());
    if (look.rounds == Look::Rounds::ceil_torch) {
      Look plain = look;
      plain.rounds = Look::Rounds::ceil;
      if (spells_alike(look, plain, 0) && spells_alike(look, plain, 1)) return;
    }
    const Spellings spellings = spell_both(look);
    if (!is_whole(spellings[0]) || !is_whole(spellings[1]))
      return note_gaps(look, spellings, shapes);
    Pair pair{look, {spellings[0]->header, spellings[1]->header}};
    std::vector<Pair> with_defaults = pairs_with_defaults(look);
    for (const Shape& shape : shapes) {
      if (!try_pair(pair, shape)) continue;
      for (Pair& other : with_defaults) try_pair(other, shape);
    }
  }

  /// The look with each attribute left out that both opsets can do without.
  std::vector<Pair> pairs_with_defaults(const Look& look) const {
    std::vector<Pair> pairs;
    if (look.kind != Look::Kind::windowed) return pairs;
    const auto add = [&](bool Look::* omits, Look changed, const char* words) {
      Look bare = look;
      bare.*omits = changed.*omits = true;
      if (!spells_alike(bare, changed, 0) || !spells_alike(bare, changed, 1)) return;
      const Spellings spellings = spell_both(bare);
      pairs.push_back({bare, {spellings[0]->header, spellings[1]->header}, words});
    };
    Look changed = look;
    ++changed.axes.back().stride;
    if (std::ranges::count(look.axes, 1, &Axis::stride) == std::ssize(look.axes))
      add(&Look::omits_strides, changed, "the stride");
    changed = look;
    changed.counts_padding = true;
    if (look.reduction == Reduction::average && !look.counts_padding)
      add(&Look::omits_counting, changed, "whether padding counts");
    return pairs;
  }

  /// Says whether both allow it, and their principal readings agree.
  bool try_pair(Pair& pair, const Shape& shape) {
    set_input(pair.look, shape);
    for (Header& header : pair.headers) header.shape = shape;
    const Lowering first = lower(pair.headers[0]);
    const Lowering second = lower(pair.headers[1]);
    if (first.violation && second.violation) return false;
    ++result_.layers;
    if (pair.look.reduction == Reduction::maximum && !first.violation && !second.violation) {
      for (std::size_t side = 0; side < 2; ++side) max_pools_[side].insert(pair.headers[side].op);
    }
    std::vector<Sign> signs;
    for (Discrepancy& discrepancy : discrepancies(first, second))
      signs.push_back({std::move(discrepancy), second.violation ? 1U : 0U});
    const bool agree = signs.empty();
    if (agree && pair.omitted.empty()) {
      add_latitude(first, second, 0, signs);
      add_latitude(second, first, 1, signs);
    }
    groups_.add(pair, signs);
    return agree;
  }

  void note_gaps(Look look, const Spellings& spellings, const std::vector<Shape>& shapes) {
    const std::size_t side = is_whole(spellings[0]) ? 0 : 1;
    if (!is_whole(spellings[side])) return;
    const Header& header = spellings[side]->header;
    std::vector<std::string> lacking{"more than three spatial axes"};
    look.axes = {look.axes.back()};
    if (spellings[1 - side]) {
      lacking = spellings[1 - side]->lost;
    } else if (!spell(look, result_.opsets[1 - side])) {
      lacking = {operator_phrase(look)};
    }
    for (const std::string& what : lacking) {
      Gap* gap = find_gap(side, what);
      if (gap != nullptr && std::ranges::count(gap->operators, header.op) > 0) continue;
      const auto is_invalid = [&](const Shape& shape) {
        return lower(header.at(shape)).violation.has_value();
      };
      if (std::ranges::all_of(shapes, is_invalid)) return;
      if (gap == nullptr) gap = &result_.gaps.emplace_back(Gap{side, what});
      gap->operators.push_back(header.op);
    }
  }

  Gap* find_gap(std::size_t side, const std::string& what) {
    const auto found = std::ranges::find_if(
        result_.gaps, [&](const Gap& gap) { return gap.side == side && gap.what == what; });
    return found == result_.gaps.end() ? nullptr : &*found;
  }

  OpsetComparison result_;
  Groups groups_;
  std::array<std::set<std::string>, 2> max_pools_;  ///< Of the layers that both allow.
};

}  // namespace

OpsetComparison compare(const Opset& first, const Opset& second) {
  return Comparer(first, second).compare();
}

}  // namespace poolcheck::translation
