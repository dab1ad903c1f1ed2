#include "poolcheck/suites/compare/groups.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/reference/expectation.hpp"

namespace poolcheck::translation {
namespace {

template <class T>
void add_once(std::vector<T>& all, const T& one) {
  if (std::ranges::find(all, one) == all.end()) all.push_back(one);
}

bool has_empty_input(const Pair& pair) { return element_count(pair.look.shape) == 0; }

/// An example should show one difference, on an input that has elements, with few attributes.
std::array<std::int64_t, 4> size_of(const Pair& pair, const std::vector<Sign>& signs) {
  const std::int64_t elements = element_count(pair.look.shape).value();
  auto numbers = static_cast<std::int64_t>(pair.look.shape.size());
  for (const Axis& axis : pair.look.axes)
    numbers += axis.kernel + axis.stride + axis.dilation + axis.pad_begin + axis.pad_end;
  const auto others = std::ranges::count_if(signs, [](const Sign& sign) { return !sign.reading; });
  return {(elements == 0 ? 1 : 0) + (others > 1 ? 1 : 0), elements,
          std::ssize(pair.headers[0].attributes) + std::ssize(pair.headers[1].attributes), numbers};
}

Counterexample example_of(const Pair& pair, const Sign& sign) {
  const auto& [first, second] = pair.headers;
  if (sign.interpretation) {
    return counterexample(first, second, sign.side == 0 ? *sign.interpretation : 0,
                          sign.side == 1 ? *sign.interpretation : 0)
        .value();
  }
  const Tensor input(first.type, first.shape);
  Counterexample example{case_of(first, input), case_of(second, input)};
  example.first_answer = example.second_answer = Expectation(example.first).principal();
  (sign.side == 0 ? example.first_answer : example.second_answer) =
      Invalid{"the open rule allows that"};
  return example;
}

}  // namespace

std::size_t Groups::group_for(const Pair& pair, const Sign& sign) {
  const auto belongs = [&](const Group& group) {
    const Sign& own = group.sign;
    if (group.smallest.omitted != pair.omitted) return false;
    if (!pair.omitted.empty()) return true;
    if (own.side != sign.side || own.reading.has_value() != sign.reading.has_value()) return false;
    if (sign.discrepancy.aspect == Aspect::validity &&
        has_empty_input(group.smallest) != has_empty_input(pair))
      return false;
    // Each operator takes its own types, which one list for several could not tell.
    const Look& look = group.smallest.look;
    if (sign.discrepancy.aspect == Aspect::validity && look.type != ElementType::f32 &&
        (look.reduction != pair.look.reduction || look.kind != pair.look.kind)) {
      return false;
    }
    return sign.reading ? own.reading->rule == sign.reading->rule
                        : own.discrepancy == sign.discrepancy;
  };
  const std::size_t number = std::ranges::find_if(groups_, belongs) - groups_.begin();
  if (number == groups_.size()) groups_.push_back({sign, pair, {INT64_MAX}, 0, {}, {number}});
  return number;
}

void Groups::add(const Pair& pair, const std::vector<Sign>& signs) {
  const Kind kind{pair.headers[0].op, pair.headers[1].op, pair.look.type, pair.omitted};
  Trace trace{kinds_.try_emplace(kind, kinds_.size()).first->second, facts_of(pair.look)};
  trace.is_empty = has_empty_input(pair);
  if (!signs.empty() && !signs.front().reading) {
    trace.first_aspect = signs.front().discrepancy.aspect;
    trace.side = signs.front().side;
  }
  for (const Sign& sign : signs) {
    const std::size_t number = group_for(pair, sign);
    if (std::ranges::count(trace.groups, number) > 0) continue;
    trace.groups.push_back(number);
    Group& group = groups_[number];
    ++group.layers;
    group.kinds.insert(trace.kind);
    if (const Size size = size_of(pair, signs); size < group.size) {
      group.sign = sign;
      group.smallest = pair;
      group.size = size;
    }
  }
  traces_.insert(std::move(trace));
}

Description Groups::description_of(const Group& group) const {
  std::set<Facts> members;
  std::set<Facts> others;
  const Aspect aspect = group.sign.discrepancy.aspect;
  const auto is_hidden = [&](const Trace& trace) {
    if (trace.is_empty && !has_empty_input(group.smallest)) return true;
    if (!trace.first_aspect || group.sign.reading) return trace.first_aspect.has_value();
    if (aspect == Aspect::validity && trace.side != group.sign.side) return false;
    return *trace.first_aspect <= std::min(aspect, Aspect::windows);
  };
  for (const Trace& trace : traces_) {
    if (!group.kinds.contains(trace.kind)) continue;
    const auto is_own = [&](std::size_t number) { return group.numbers.contains(number); };
    if (std::ranges::any_of(trace.groups, is_own)) {
      members.insert(trace.facts);
    } else if (!is_hidden(trace)) {
      others.insert(trace.facts);
    }
  }
  return describe({members.begin(), members.end()}, {others.begin(), others.end()});
}

std::vector<ElementType> Groups::types_of(const Group& group) const {
  std::set<ElementType> types;
  for (const auto& [kind, number] : kinds_) {
    if (group.kinds.contains(number)) types.insert(std::get<ElementType>(kind));
  }
  if (types.contains(ElementType::f32)) return {};
  return {types.begin(), types.end()};
}

/// Two groups are one difference if they have the same condition, or share a rule and one condition
/// that is no longer tells both.
bool Groups::merge(Group& group, const Group& other) const {
  const Discrepancy& own = group.sign.discrepancy;
  const Discrepancy& more = other.sign.discrepancy;
  if (own.aspect != more.aspect || group.sign.side != other.sign.side ||
      group.sign.reading != other.sign.reading ||
      group.smallest.omitted != other.smallest.omitted || types_of(group) != types_of(other) ||
      (own.aspect == Aspect::validity && own != more)) {
    return false;
  }
  Group both = other.size < group.size ? other : group;
  for (const Group* part : {static_cast<const Group*>(&group), &other}) {
    both.kinds.insert(part->kinds.begin(), part->kinds.end());
    both.numbers.insert(part->numbers.begin(), part->numbers.end());
    for (const Rule* rule : part->sign.discrepancy.rules)
      add_once(both.sign.discrepancy.rules, rule);
  }
  both.layers = group.layers + other.layers;
  const Description description = description_of(both);
  const std::vector<std::string> first = description_of(group).statements;
  const std::vector<std::string> second = description_of(other).statements;
  const bool share_rule = std::ranges::find_first_of(own.rules, more.rules) != own.rules.end();
  if (!description.is_exact || (!share_rule && first != second) ||
      description.statements.size() > std::max(first.size(), second.size())) {
    return false;
  }
  group = std::move(both);
  return true;
}

Difference Groups::difference_of(const Group& group) const {
  Description description = description_of(group);
  Difference difference{.aspect = group.sign.discrepancy.aspect,
                        .rules = group.sign.discrepancy.rules,
                        .omitted = group.smallest.omitted,
                        .reading = group.sign.reading,
                        .side = group.sign.side,
                        .types = types_of(group),
                        .condition = std::move(description.statements),
                        .is_exact = description.is_exact,
                        .layers = group.layers,
                        .example = example_of(group.smallest, group.sign)};
  for (const auto& [kind, number] : kinds_) {
    if (!group.kinds.contains(number)) continue;
    add_once(difference.operators[0], std::get<0>(kind));
    add_once(difference.operators[1], std::get<1>(kind));
  }
  return difference;
}

std::vector<Difference> Groups::differences() {
  std::vector<Group> merged;
  for (const Group& group : groups_) {
    if (std::ranges::none_of(merged, [&](Group& earlier) { return merge(earlier, group); }))
      merged.push_back(group);
  }
  std::vector<Difference> all;
  all.reserve(merged.size());
  for (const Group& group : merged) all.push_back(difference_of(group));
  return all;
}

}  // namespace poolcheck::translation
