#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/targets/worker.hpp"

// What the tests of real processes share.
namespace poolcheck {

/// Long enough never to be reached on a busy machine.
inline constexpr Seconds kAmple{60};

/// A valid case whose answer is [[[value]]].
inline Case maximum_of(Number value, ElementType type = ElementType::f32) {
  return make_case("onnx:22", "MaxPool", R"("kernel_shape": [1])", {1, 1, 1}, {value}, type);
}

inline std::vector<Outcome> outcomes_of(Worker& worker, const std::vector<Case>& cases) {
  std::vector<const Case*> batch;
  batch.reserve(cases.size());
  for (const Case& question : cases) batch.push_back(&question);
  std::vector<Outcome> outcomes;
  worker.run(batch, [&](std::size_t /*position*/, Outcome outcome) {
    outcomes.push_back(std::move(outcome));
    return true;
  });
  return outcomes;
}

/// Throws the text of a breakdown, which fails the test.
inline std::vector<Reply> replies_in(const Outcome& outcome) {
  if (const auto* breakdown = std::get_if<Breakdown>(&outcome)) throw BrokenDown(*breakdown);
  return std::get<std::vector<Reply>>(outcome);
}

inline Answer answer_in(const Outcome& outcome) { return replies_in(outcome).front().answer; }

inline testing::AssertionResult broke(const Outcome& outcome, Breakdown::Kind kind,
                                      const std::string& part) {
  const auto* breakdown = std::get_if<Breakdown>(&outcome);
  if (breakdown == nullptr)
    return testing::AssertionFailure() << "it answered " << to_text(answer_in(outcome));
  if (breakdown->kind != kind)
    return testing::AssertionFailure() << "another kind: " << breakdown->what;
  return contains(breakdown->what, part);
}

}  // namespace poolcheck
