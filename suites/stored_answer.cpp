#include "poolcheck/suites/stored_answer.hpp"

#include <cmath>

#include "poolcheck/formats/reshape.hpp"

namespace poolcheck {
namespace {

/// Undoes the shape-only nodes after the pool, and takes what is within ONNX's tolerance as exact.
void align(Tensor& stored, const Tensor& exact, const BackendComparison& comparison) {
  std::optional<Shape> shape = exact.shape();
  for (const auto& reshape : comparison.reshapes) {
    if (shape) shape = reshape(*shape);
  }
  if (shape != stored.shape() || stored.type() != exact.type()) return;
  stored = with_shape(stored, exact.shape());
  for (std::int64_t element = 0; element < stored.size() && is_float(stored.type()); ++element) {
    const Number value = stored.at(element);
    const Number tolerance =
        comparison.absolute_tolerance + (comparison.relative_tolerance * std::abs(value));
    if (std::isfinite(value) && std::abs(value - exact.at(element)) <= tolerance)
      stored.set(element, exact.at(element));
  }
}

}  // namespace

std::optional<Verdict> judge_stored_answer(Expectation& expectation, const StoredCase& stored,
                                           Readings readings) {
  if (!stored.value.expected || std::holds_alternative<Unsupported>(*stored.value.expected))
    return std::nullopt;
  const bool is_valid = !expectation.lowering().violation;
  Answer answer = *stored.value.expected;
  auto* outputs = std::get_if<Outputs>(&answer);
  if (stored.backend && outputs != nullptr && is_valid) {
    align(outputs->output, expectation.evaluation(0).principal.output, *stored.backend);
  }
  // A target may answer an invalid case, but a stored answer to one is a claim that it is valid.
  Judgement judgement = judge(expectation, answer, is_valid ? readings : Readings::principal_only);
  Verdict verdict{std::move(judgement), nullptr, Reply{{}, std::move(answer)}};
  if (verdict.judgement.failure)
    verdict.faults.push_back({*verdict.judgement.failure, verdict.reply});
  return verdict;
}

}  // namespace poolcheck
