#include "poolcheck/generators/coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <nlohmann/json.hpp>
#include <sstream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/json.hpp"
#include "poolcheck/generators/possibilities.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

/// More than any run judges, and few enough that thousands of files merge without overflow.
constexpr std::int64_t kMostCounted = std::int64_t{1} << 48;

std::size_t row_start(std::size_t row) { return row * (row + 1) / 2; }

std::size_t cell_of(std::size_t first, std::size_t second) {
  return row_start(std::max(first, second)) + std::min(first, second);
}

/// Visits the cell of each situation in `found`, and of each pair.
template <class Visit>
void for_each_cell(const SituationSet& found, const Visit& visit) {
  std::array<std::uint8_t, SituationSet().size()> numbers{};
  std::size_t count = 0;
  const SituationSet lowest_word(UINT64_MAX);
  for (std::size_t first = 0; first < found.size(); first += 64) {
    for (auto word = ((found >> first) & lowest_word).to_ullong(); word != 0; word &= word - 1)
      numbers[count++] = static_cast<std::uint8_t>(first + std::countr_zero(word));
  }
  for (std::size_t row = 0; row < count; ++row) {
    const std::size_t start = row_start(numbers[row]);
    for (std::size_t column = 0; column <= row; ++column) visit(start + numbers[column]);
  }
}

void sort_situations(Reach& reach, const std::vector<std::int64_t>& pairs,
                     const Possibilities& possible) {
  for (const Situation& second : situations()) {
    for (const Situation& first : situations()) {
      const std::int64_t count = pairs[cell_of(number_of(first), number_of(second))];
      const bool is_missed = count == 0 && possible.allows(first, second);
      if (&first == &second) {
        if (count > 0) reach.reached.emplace_back(&first, count);
        if (count == 0) (is_missed ? reach.missed : reach.impossible).push_back(&first);
        break;
      }
      if (is_missed) reach.missed_pairs.emplace_back(&first, &second);
      if (!is_missed) ++(count > 0 ? reach.reached_pairs : reach.impossible_pairs);
    }
  }
}

std::vector<std::int64_t> read_counts(const Json& row, std::size_t length, std::int64_t cases) {
  std::vector<std::int64_t> counts;
  std::istringstream words(expect_string(row, "each of counts"));
  for (std::string word; words >> word;) {
    counts.push_back(parse_whole<std::int64_t>(word).value_or(-1));
    if (counts.back() < 0 || counts.back() > cases)
      throw InputError(fmt::format("{} is not a count from 0 to {}", in_quotes(word), cases));
  }
  if (counts.size() != length)
    throw InputError(
        fmt::format("row {0} of counts must hold {0}, not {1}", length, counts.size()));
  return counts;
}

}  // namespace

Coverage::Tally::Tally() : pairs(row_start(situations().size())) {}

void Coverage::add(const Case& question, const SituationSet& found) {
  if (found.none()) return;
  Tally& tally = tallies_[question.opset][question.op];
  ++tally.cases;
  for_each_cell(found, [&](std::size_t cell) { ++tally.pairs[cell]; });
}

void Coverage::merge(const Coverage& other) {
  for (const auto& [opset, operators] : other.tallies_) {
    for (const auto& [op, theirs] : operators) {
      Tally& ours = tallies_[opset][op];
      ours.cases += theirs.cases;
      std::ranges::transform(ours.pairs, theirs.pairs, ours.pairs.begin(), std::plus());
    }
  }
}

const Coverage::Tally* Coverage::find(const Opset& opset, const std::string& op) const {
  const auto operators = tallies_.find(opset);
  if (operators == tallies_.end()) return nullptr;
  const auto tally = operators->second.find(op);
  return tally == operators->second.end() ? nullptr : &tally->second;
}

std::int64_t Coverage::count(const Opset& opset, const std::string& op,
                             const Situation& situation) const {
  return count(opset, op, situation, situation);
}

std::int64_t Coverage::count(const Opset& opset, const std::string& op, const Situation& first,
                             const Situation& second) const {
  const Tally* tally = find(opset, op);
  return tally == nullptr ? 0 : tally->pairs[cell_of(number_of(first), number_of(second))];
}

std::int64_t Coverage::rarest_pair(const Case& question, const SituationSet& found) const {
  const Tally* tally = find(question.opset, question.op);
  std::int64_t rarest = INT64_MAX;
  for_each_cell(found, [&](std::size_t cell) {
    rarest = std::min(rarest, tally == nullptr ? 0 : tally->pairs[cell]);
  });
  return rarest;
}

std::vector<Reach> Coverage::reach(const std::vector<ElementType>& types, bool large) const {
  std::vector<Reach> all;
  for (const auto& [opset, operators] : tallies_) {
    for (const auto& [op, tally] : operators) {
      const OperatorVersion& version = operator_of(opset, op);
      Subject subject{opset, &version, version.types};
      std::erase_if(subject.types, [&](ElementType type) {
        return !types.empty() && std::ranges::count(types, type) == 0;
      });
      sort_situations(all.emplace_back(Reach{opset, op, tally.cases}), tally.pairs,
                      Possibilities(subject, large));
    }
  }
  return all;
}

Json Coverage::to_json() const {
  Json json = Json::array();
  for (const auto& [opset, operators] : tallies_) {
    for (const auto& [op, tally] : operators) {
      std::vector<std::size_t> numbers;
      std::vector<std::string_view> names;
      Json rows = Json::array();
      for (const Situation& situation : situations()) {
        const std::size_t number = number_of(situation);
        if (tally.pairs[cell_of(number, number)] == 0) continue;
        numbers.push_back(number);
        names.push_back(situation.name);
        std::vector<std::int64_t> row;
        row.reserve(numbers.size());
        for (const std::size_t other : numbers) row.push_back(tally.pairs[cell_of(number, other)]);
        rows.push_back(fmt::format("{}", fmt::join(row, " ")));
      }
      Json& entry = json.emplace_back(Json::object());
      entry["opset"] = to_string(opset);
      entry["op"] = op;
      entry["cases"] = tally.cases;
      entry["situations"] = names;
      entry["counts"] = std::move(rows);
    }
  }
  return json;
}

Coverage Coverage::from_json(const Json& json) {
  if (!json.is_array()) throw InputError("coverage must be an array, not " + describe(json));
  Coverage coverage;
  for (const Json& entry : json) {
    expect_object(entry, "each of coverage", {"opset", "op", "cases", "situations", "counts"});
    const Opset opset = parse_opset(expect_string(expect_member(entry, "opset"), "opset"));
    const std::string op = expect_string(expect_member(entry, "op"), "op");
    at_place(fmt::format("coverage of {} {}", to_string(opset), op), [&] {
      operator_of(opset, op);
      if (coverage.find(opset, op) != nullptr) throw InputError("it is listed twice");
      Tally& tally = coverage.tallies_[opset][op];
      tally.cases = expect_integer(expect_member(entry, "cases"), "cases");
      if (tally.cases < 1 || tally.cases > kMostCounted)
        throw InputError(fmt::format("cases must be from 1 to {}", kMostCounted));
      const Json& names = expect_array(entry, "situations");
      const Json& rows = expect_array(entry, "counts");
      if (names.size() != rows.size())
        throw InputError("counts must have a row for each situation");
      std::vector<std::size_t> numbers;
      for (const Json& name : names) {
        const Situation& situation = situation_named(expect_string(name, "each of situations"));
        if (std::ranges::count(numbers, number_of(situation)) > 0)
          throw InputError(in_quotes(situation.name) + " is listed twice");
        numbers.push_back(number_of(situation));
        const auto counts = read_counts(rows[numbers.size() - 1], numbers.size(), tally.cases);
        for (std::size_t i = 0; i < counts.size(); ++i)
          tally.pairs[cell_of(numbers.back(), numbers[i])] = counts[i];
      }
    });
  }
  return coverage;
}

}  // namespace poolcheck
