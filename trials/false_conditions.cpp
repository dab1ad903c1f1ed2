#include "poolcheck/trials/false_conditions.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "poolcheck/generators/situations.hpp"
#include "poolcheck/suites/diagnosis/circumstances.hpp"
#include "poolcheck/suites/diagnosis/search.hpp"
#include "poolcheck/suites/judge.hpp"
#include "poolcheck/trials/contestant.hpp"
#include "poolcheck/trials/hunt.hpp"
#include "poolcheck/trials/right_names.hpp"

namespace poolcheck::trials {
namespace {

/// A false condition mostly calls for something large, so large cases would only cost time.
constexpr std::int64_t kLargestFreshInput = 4096;

bool meets(const Circumstances& failure, const std::string& condition) {
  static const std::map<std::string, std::string> kSizes{{"channels", "channels"},
                                                         {"batches", "batches"},
                                                         {"windows in a row", "columns"},
                                                         {"taps in a window", "taps"},
                                                         {"elements in a plane", "plane"}};
  const auto situation = std::ranges::find(situations(), condition, &Situation::phrase);
  if (situation != situations().end())
    return failure.situations.contains(std::string(situation->name));
  if (condition.starts_with("for "))
    return (condition + " ").find(" " + *failure.types.begin() + " ") != std::string::npos;
  if (constexpr std::string_view kIn = "in the "; condition.starts_with(kIn))
    return failure.places.contains(condition.substr(kIn.size()));
  std::istringstream words(condition);
  std::string word;
  std::int64_t number = 0;
  const auto is_at_least = [&](const std::string& size, std::int64_t least) {
    return failure.least.contains(size) && failure.least.at(size) >= least;
  };
  if (condition.starts_with("from ") && words >> word >> word >> number)
    return is_at_least("wrong " + word, number);
  if (words >> word >> word >> word >> number >> std::ws && std::getline(words, word))
    return is_at_least(kSizes.at(word), number + 1);
  throw std::logic_error("the trial cannot read the condition: " + condition);
}

/// The claims about one slip that still stand.
struct Defendant {
  Contestant contestant;
  std::vector<Claim> claims;

  void hear(Expectation& expectation, std::vector<Claim>& refuted) {
    const std::optional<Answer> answer = contestant.answer(expectation);
    const std::optional<Failure> failure =
        answer ? judge(expectation, *answer).failure : Failure{FailureKind::crash};
    if (!failure) return;
    const Circumstances seen = circumstances_of(expectation, *failure);
    std::optional<std::vector<Explanation>> suspects;
    const auto is_suspected = [&](std::string_view cause) {
      if (!suspects) suspects = suspects_for(expectation, answer ? &*answer : nullptr);
      return std::ranges::any_of(*suspects, [&](const Explanation& suspect) {
        return std::ranges::count(suspect, cause, &Cause::name) > 0;
      });
    };
    const auto answers_for_it = [&](const Claim& claim) {
      const Finding& finding = *claim.finding;
      if (finding.cause) return is_suspected(*finding.cause);
      return finding.kind == failure->kind &&
             std::ranges::count(finding.ops, expectation.question().op) > 0 &&
             std::ranges::none_of(right_names_of(*claim.slip), is_suspected);
    };
    std::erase_if(claims, [&](const Claim& claim) {
      if (meets(seen, claim.condition) || !answers_for_it(claim)) return false;
      refuted.push_back(claim);
      return true;
    });
  }
};

}  // namespace

std::vector<Claim> false_conditions(const std::vector<Claim>& claims, std::uint64_t seed,
                                    std::int64_t cases) {
  std::map<std::string_view, std::map<const Slip*, Defendant>> by_opset;
  for (const Claim& claim : claims) {
    by_opset[claim.slip->opset]
        .try_emplace(claim.slip, Defendant{Contestant(*claim.slip)})
        .first->second.claims.push_back(claim);
  }
  std::vector<Claim> refuted;
  for (auto& [opset, defendants] : by_opset) {
    const Schedule schedule = schedule_for(*defendants.begin()->first, seed);
    for (std::int64_t number = 0; number < cases; ++number) {
      const Case question = schedule.at(number);
      if (question.input.size() > kLargestFreshInput) continue;
      Expectation expectation(question);
      if (expectation.lowering().violation || expectation.too_large()) continue;
      for (auto& [slip, defendant] : defendants) {
        if (!defendant.claims.empty()) defendant.hear(expectation, refuted);
      }
    }
  }
  std::ranges::stable_sort(refuted, {}, &Claim::slip);
  return refuted;
}

}  // namespace poolcheck::trials
