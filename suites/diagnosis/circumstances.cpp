#include "poolcheck/suites/diagnosis/circumstances.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "poolcheck/generators/situations.hpp"
#include "poolcheck/suites/diagnosis/probes.hpp"
#include "poolcheck/suites/failure.hpp"

namespace poolcheck {
namespace {

/// With fewer, a part of the output or a type could be shared by chance.
constexpr std::int64_t kEnoughFailures = 12;
constexpr std::size_t kMostConditions = 5;
constexpr std::array<std::int64_t, 5> kVectorLanes{4, 8, 16, 32, 64};

/// A dimension of the output along which wrong elements may keep to one end.
struct Dimension {
  std::string_view name;
  std::string_view size;  ///< In a formula; empty if no kernel takes it in vectors.
};
constexpr std::array<Dimension, 4> kDimensions{
    {{"channel", "C"}, {"column", "W"}, {"row", ""}, {"batch", ""}}};

/// A size whose least value among the failures is stated in place of coarser situations.
struct Threshold {
  std::string_view size;
  std::int64_t worth_stating;
  std::string_view noun;
  std::vector<std::string_view> replaces;
};

const std::vector<Threshold>& thresholds() {
  static const std::vector<Threshold> kThresholds{
      {"channels",
       3,
       "channels",
       {"several-channels", "many-channels", "channels-above-64", "channels-above-256"}},
      {"batches", 3, "batches", {"several-batches", "many-batches"}},
      {"columns",
       5,
       "windows in a row",
       {"several-windows", "wide-rows", "rows-above-64", "rows-above-256"}},
      {"taps", 9, "taps in a window", {"multi-pass-window", "window-above-64", "large-window"}},
      {"plane",
       128,
       "elements in a plane",
       {"large-plane", "long-axis", "plane-above-255", "plane-above-32767", "plane-above-65535",
        "tensor-above-32767", "tensor-above-65535"}}};
  return kThresholds;
}

/// Situations that go without saying beside another.
const std::multimap<std::string_view, std::string_view>& implied_situations() {
  static const std::multimap<std::string_view, std::string_view> kImplied{
      {"same-padding", "padding"},
      {"same-padding", "begin-pad"},
      {"same-padding", "end-pad"},
      {"same-lower", "same-padding"},
      {"negative-same-padding", "same-padding"},
      {"negative-same-padding", "skipped-input"},
      {"wide-pad", "padding"},
      {"begin-pad", "padding"},
      {"end-pad", "padding"},
      {"overhang", "stride"},
      {"skipped-input", "stride"},
      {"leftover-input", "stride"},
      {"kernel-2-stride-2", "stride"},
      {"kernel-3-stride-2", "stride"},
      {"overlap", "several-windows"},
      {"late-window", "several-windows"},
      {"all-negative-window", "negative-value"},
      {"least-maximum", "negative-value"},
      {"least-maximum", "all-negative-window"},
      {"column-major-indices", "indices"},
      {"i32-indices", "indices"},
      {"i64-indices", "indices"},
      {"index-axis", "indices"}};
  return kImplied;
}

/// Its number among the output's dimensions, if the plan has it.
std::optional<std::size_t> find_dimension(std::string_view name, const Plan& plan) {
  const std::size_t first = plan.has_batch_axis ? 1 : 0;
  const bool is_planar = plan.layout == Layout::planar;
  const std::size_t column = first + plan.axes.size() - (is_planar ? 0 : 1);
  if (name == "channel") return is_planar ? first : column + 1;
  if (name == "column") return column;
  if (name == "row") return plan.axes.size() > 1 ? std::optional(column - 1) : std::nullopt;
  return plan.has_batch_axis ? std::optional<std::size_t>(0) : std::nullopt;
}

void locate(const Plan& plan, const Evaluation& evaluation, const Failure& failure,
            Circumstances& found) {
  const Shape shape = output_shape(plan);
  const auto note_if = [&](bool holds, std::string place, bool has_others) {
    if (holds) found.places[std::move(place)] = has_others ? 1 : 0;
  };
  for (const Dimension& dimension : kDimensions) {
    const auto number = find_dimension(dimension.name, plan);
    const std::int64_t size = number ? shape[*number] : 1;
    const std::int64_t step = number ? *element_count(std::span(shape).subspan(*number + 1)) : 1;
    std::int64_t lowest = size;
    std::int64_t highest = 0;
    for (const std::int64_t element : failure.wrong_elements) {
      lowest = std::min(lowest, element / step % size);
      highest = std::max(highest, element / step % size);
    }
    const std::string name(dimension.name);
    found.least["wrong " + name] = lowest;
    note_if(lowest == size - 1, "last " + name, size > 1);
    note_if(highest == 0, "first " + name, size > 1);
    for (const std::int64_t lanes : kVectorLanes) {
      note_if(!dimension.size.empty() && lowest >= size - (size % lanes),
              fmt::format("last {} mod {} {}s", dimension.size, lanes, name), size > lanes);
    }
  }
  const auto is_inner = [](const ElementExpectation& one) {
    return !one.facts.padded && !one.facts.overhang;
  };
  note_if(std::ranges::all_of(failure.wrong_elements,
                              [&](std::int64_t at) { return is_inner(evaluation.elements[at]); }),
          "windows that lie inside the input", !std::ranges::all_of(evaluation.elements, is_inner));
}

/// For each dimension the narrowest part that holds, then whether only inner windows are wrong.
std::vector<std::string> place_phrases(const Circumstances& all) {
  std::vector<std::string> phrases;
  const auto state = [&](const std::string& place) {
    const auto found = all.places.find(place);
    if (found == all.places.end() || found->second < kEnoughFailures) return false;
    phrases.push_back("in the " + place);
    return true;
  };
  for (const Dimension& dimension : kDimensions) {
    const std::string name(dimension.name);
    const auto state_tail = [&](std::int64_t lanes) {
      return state(fmt::format("last {} mod {} {}s", dimension.size, lanes, name));
    };
    if (state("last " + name) || state("first " + name) ||
        std::ranges::any_of(kVectorLanes, state_tail))
      continue;
    const auto lowest = all.least.find("wrong " + name);
    if (lowest != all.least.end() && lowest->second > 0 && all.failures >= kEnoughFailures)
      phrases.push_back(fmt::format("from {} {} on", name, lowest->second));
  }
  state("windows that lie inside the input");
  return phrases;
}

template <class Combine>
void keep_shared(std::map<std::string, std::int64_t>& ours,
                 const std::map<std::string, std::int64_t>& theirs, Combine combine) {
  std::erase_if(ours, [&](const auto& entry) { return !theirs.contains(entry.first); });
  for (auto& [name, value] : ours) value = combine(value, theirs.at(name));
}

}  // namespace

void Circumstances::merge(const Circumstances& other) {
  if (other.failures == 0) return;
  if (failures == 0) {
    *this = other;
    return;
  }
  failures += other.failures;
  std::erase_if(situations,
                [&](const std::string& one) { return !other.situations.contains(one); });
  types.insert(other.types.begin(), other.types.end());
  keep_shared(places, other.places, std::plus());
  keep_shared(least, other.least, std::ranges::min);
}

Circumstances circumstances_of(Expectation& expectation, const Failure& failure) {
  Circumstances found{.failures = 1,
                      .types = {std::string(name(expectation.question().input.type()))}};
  if (expectation.lowering().violation) return found;
  const SituationSet present = situations_of(expectation);
  for (const Situation& situation : situations()) {
    if (present[number_of(situation)] && !situation.is_plain)
      found.situations.emplace(situation.name);
  }
  const Plan& plan = expectation.lowering().interpretations[failure.interpretation].plan;
  found.least = {{"channels", plan.channels},
                 {"batches", plan.batch},
                 {"columns", plan.axes.back().output},
                 {"taps", 1},
                 {"plane", 1}};
  for (const Axis& axis : plan.axes) {
    found.least["taps"] *= axis.kernel;
    found.least["plane"] *= axis.input;
  }
  if (!failure.wrong_elements.empty())
    locate(plan, expectation.evaluation(failure.interpretation), failure, found);
  return found;
}

Circumstances circumstances_of_any_case(const Finding& finding, const Capabilities& target) {
  constexpr std::int64_t kSampledCases = 100;
  constexpr std::int64_t kLargestSampled = 1 << 12;
  Circumstances all;
  const std::optional<Schedule> schedule = probe_schedule({finding.opsets, finding.ops}, target);
  for (std::int64_t number = 0; schedule && number < kSampledCases; ++number) {
    const Case question = schedule->at(number);
    if (question.input.size() == 0 || question.input.size() > kLargestSampled) continue;
    Expectation expectation(question);
    if (!expectation.lowering().violation) all.merge(circumstances_of(expectation, {}));
  }
  return all;
}

void state_conditions(Circumstances failures, const Circumstances& shrunk, const Circumstances& all,
                      Finding& finding) {
  failures.merge(shrunk);
  // A bound that is not that of the shrunk case is only the least of a sample.
  std::erase_if(failures.least, [&](const auto& size) {
    return shrunk.failures > 0 && size.second < shrunk.least.at(size.first);
  });
  std::vector<std::string>& phrases = finding.conditions;
  // Shrinking tries f32, so if that is absent the fault needs another type.
  if (!failures.types.contains("f32")) {
    finding.types.assign(failures.types.begin(), failures.types.end());
    if (all.types.empty() || !std::ranges::includes(failures.types, all.types))
      phrases.push_back(fmt::format("for {}", fmt::join(finding.types, " and ")));
  }
  std::set<std::string_view> replaced{"16-bit-floats", "8-bit-integers", "wide-integers"};
  replaced.insert(all.situations.begin(), all.situations.end());
  for (const auto& [situation, implied] : implied_situations()) {
    if (failures.situations.contains(std::string(situation))) replaced.insert(implied);
  }
  bool is_large = false;
  for (const Threshold& threshold : thresholds()) {
    const auto least = failures.least.find(std::string(threshold.size));
    if (least == failures.least.end() || least->second < threshold.worth_stating) {
      // The finest of the coarser ones says it all.
      const auto finest = std::find_if(
          threshold.replaces.rbegin(), threshold.replaces.rend(),
          [&](std::string_view one) { return failures.situations.contains(std::string(one)); });
      if (finest != threshold.replaces.rend())
        replaced.insert(finest + 1, threshold.replaces.rend());
      continue;
    }
    replaced.insert(threshold.replaces.begin(), threshold.replaces.end());
    const auto floor = all.least.find(least->first);
    if (floor != all.least.end() && least->second <= floor->second) continue;
    // Long rows and large windows make large planes by themselves.
    if (threshold.size == "plane" && is_large) continue;
    is_large = is_large || least->second > 32;
    phrases.push_back(fmt::format("with more than {} {}", least->second - 1, threshold.noun));
  }
  const std::vector<std::string> places =
      finding.cause ? std::vector<std::string>() : place_phrases(failures);
  phrases.insert(phrases.end(), places.begin(), places.end());
  for (const std::string& place : places) {
    if (place.find(" mod ") == std::string::npos) continue;
    replaced.insert(place.ends_with("channels") ? "channel-tail" : "row-tail");
  }
  for (const Situation& situation : situations()) {
    if (!failures.situations.contains(std::string(situation.name))) continue;
    finding.situations.emplace_back(situation.name);
    if (!replaced.contains(situation.name) && phrases.size() < kMostConditions)
      phrases.emplace_back(situation.phrase);
  }
}

}  // namespace poolcheck
