#include "poolcheck/generators/schedule.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/generators/large.hpp"
#include "poolcheck/generators/source.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {

/// One subject, and the parts of it that the targets declare, which take turns.
struct Lane {
  struct Part {
    Source source;
    bool takes_invalid_cases;
  };
  std::vector<Part> parts;
  std::int64_t turns = 0;  ///< In a round.
};

namespace {

/// Every so many cases, one is invalid. A prime, so that this visits every place in a round.
constexpr std::int64_t kInvalidPeriod = 29;

/// A costly case takes as long as up to a hundred others, so after these only a third as many come.
constexpr std::int64_t kRichCases = 20'000;

/// More attributes make more situations, and 8-bit types more remainders. The newest version of an
/// operator can say all that the older ones can.
std::int64_t turns_of(const Subject& subject) {
  const OperatorVersion& version = *subject.version;
  const bool is_newest = family_of(subject.opset).find_operator(version.op, INT32_MAX) == &version;
  return (2 + ((std::ssize(version.attributes) + 2) / 3)) * (is_newest ? 2 : 1) *
         (version.takes(ElementType::u8) ? 2 : 1);
}

Lane lane_of(const Subject& subject, const Selection& selection,
             const std::vector<Capabilities>& targets) {
  Lane lane{.turns = turns_of(subject)};
  for (const Capabilities& target : targets) {
    for (Source& source : Source::all_of(subject, selection, target)) {
      const auto same = std::ranges::find_if(lane.parts, [&](const Lane::Part& part) {
        return part.source.draws_same_cases_as(source);
      });
      if (same == lane.parts.end()) {
        lane.parts.push_back({std::move(source), target.takes_invalid_cases});
      } else if (target.takes_invalid_cases) {
        same->takes_invalid_cases = true;
      }
    }
  }
  return lane;
}

void add_subject(std::vector<Subject>& subjects, const Subject& subject) {
  const auto known = std::ranges::find_if(subjects, [&](const Subject& other) {
    return other.version == subject.version && other.opset == subject.opset;
  });
  if (known == subjects.end()) return subjects.push_back(subject);
  for (const ElementType type : subject.types) {
    if (std::ranges::count(known->types, type) == 0) known->types.push_back(type);
  }
  std::ranges::sort(known->types);
}

/// Steps of the golden ratio, which give every emphasis its share of any stretch of turns.
Emphasis emphasis_at(std::uint64_t start, std::int64_t turn, bool is_thrifty) {
  const std::uint64_t point = start + (static_cast<std::uint64_t>(turn) * 0x9e3779b97f4a7c15U);
  static_assert(kEmphasisTickets == 256);
  const Emphasis emphasis = emphasis_of(static_cast<std::int64_t>(point >> 56U));
  const bool is_spared = is_thrifty && is_costly(emphasis) && (point << 8U) > UINT64_MAX / 3;
  return is_spared ? Emphasis::none : emphasis;
}

}  // namespace

struct Schedule::Round {
  struct Slot {
    std::size_t lane;
    std::int64_t turn;
  };
  std::vector<Lane> lanes;
  /// One turn through all subjects, the more intricate ones several times.
  std::vector<Slot> slots;
  std::vector<Subject> subjects;
  LargeCases large;
};

Schedule::Schedule(const Selection& selection, std::uint64_t seed, const Focus& focus)
    : seed_(seed) {
  std::vector<Capabilities> targets = focus.targets;
  if (targets.empty()) targets.emplace_back();
  std::ranges::stable_sort(targets, {}, &Capabilities::text);
  Round round;
  std::vector<Source> sources;
  for (const Subject& subject : selection.subjects()) {
    Lane lane = lane_of(subject, selection, targets);
    for (const Lane::Part& part : lane.parts) {
      add_subject(round.subjects, part.source.subject());
      if (focus.large) sources.push_back(part.source);
    }
    if (!lane.parts.empty()) round.lanes.push_back(std::move(lane));
  }
  if (round.lanes.empty()) {
    std::string declared;
    for (const Capabilities& target : targets) declared += "\n  " + target.text;
    throw InputError(
        "no selected case is one that a target supports. Select other opsets, operators "
        "or dtypes, or look for conditions that exclude each other in:" +
        declared);
  }
  std::int64_t total = 0;
  for (const Lane& lane : round.lanes) total += lane.turns;
  if (total % kInvalidPeriod == 0) ++round.lanes.front().turns;
  const std::int64_t most_turns = std::ranges::max_element(round.lanes, {}, &Lane::turns)->turns;
  for (std::int64_t turn = 0; turn < most_turns; ++turn) {
    for (std::size_t lane = 0; lane < round.lanes.size(); ++lane) {
      if (turn < round.lanes[lane].turns) round.slots.push_back({lane, turn});
    }
  }
  round.large = LargeCases(sources);
  round_ = std::make_shared<const Round>(std::move(round));
}

Case Schedule::at(std::int64_t index, std::uint64_t attempt) const {
  Draw draw(rc::Random(rc::Random::Key{seed_, static_cast<std::uint64_t>(index), attempt, 0}));
  if (attempt == 0) {
    if (std::optional<Case> large = round_->large.at(index, draw)) return std::move(*large);
  }
  const std::int64_t length = std::ssize(round_->slots);
  const Round::Slot& slot = round_->slots[index % length];
  const Lane& lane = round_->lanes[slot.lane];
  const std::int64_t turn = ((index / length) * lane.turns) + slot.turn;
  const Lane::Part& part = lane.parts[turn % std::ssize(lane.parts)];
  if (part.takes_invalid_cases && (index + 1) % kInvalidPeriod == 0)
    return part.source.invalid(draw);
  const std::uint64_t start = RandomBits((seed_ << 16U) + slot.lane).next();
  return part.source.valid(draw,
                           emphasis_at(start, turn / std::ssize(lane.parts), index >= kRichCases));
}

const std::vector<Subject>& Schedule::subjects() const { return round_->subjects; }

Case case_from_bytes(std::span<const std::uint8_t> bytes, const Schedule& schedule) {
  Draw draw(bytes);
  Draw choice = draw.part(4);
  const std::vector<Lane>& lanes = schedule.round_->lanes;
  const Emphasis emphasis = emphasis_of(choice.between(0, kEmphasisTickets - 1));
  const bool is_invalid = choice.between(1, kInvalidPeriod) == kInvalidPeriod;
  const Lane& lane = lanes[choice.between(0, std::ssize(lanes) - 1)];
  const Lane::Part& part = lane.parts[choice.between(0, std::ssize(lane.parts) - 1)];
  return is_invalid && part.takes_invalid_cases ? part.source.invalid(draw)
                                                : part.source.valid(draw, emphasis);
}

}  // namespace poolcheck
