#include "poolcheck/trials/backend_tests.hpp"

#include <algorithm>
#include <cmath>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/trials/contestant.hpp"
#include "poolcheck/trials/runtime/runtime.hpp"

namespace poolcheck::trials {
namespace {

bool all_close(const Tensor& actual, const Tensor& stored, const BackendComparison& comparison) {
  if (actual.type() != stored.type()) return false;
  return std::ranges::equal(actual.values(), stored.values(), [&](Number value, Number wanted) {
    if (!std::isfinite(wanted)) return value == wanted || (std::isnan(value) && std::isnan(wanted));
    return std::abs(value - wanted) <=
           comparison.absolute_tolerance + (comparison.relative_tolerance * std::abs(wanted));
  });
}

}  // namespace

bool passes_backend_test(const StoredCase& test, const Answer& answer) {
  const auto* actual = std::get_if<Outputs>(&answer);
  if (actual == nullptr) return false;
  const auto& stored = std::get<Outputs>(*test.value.expected);
  std::optional<Shape> shape = actual->output.shape();
  for (const auto& reshape : test.backend->reshapes) {
    if (shape) shape = reshape(*shape);
  }
  if (shape != stored.output.shape() || !all_close(actual->output, stored.output, *test.backend))
    return false;
  return !stored.indices ||
         (actual->indices && all_close(*actual->indices, *stored.indices, *test.backend));
}

BackendTests::BackendTests(const std::filesystem::path& folder)
    : tests_(read_cases({folder}).cases) {
  std::erase_if(tests_,
                [](const StoredCase& test) { return !test.backend || !test.value.expected; });
  if (tests_.empty())
    throw InputError(in_quotes(folder.string()) + " holds no ONNX backend test of a pool");
  for (const StoredCase& test : tests_) {
    if (!passes_backend_test(test, run_layer(test.value, lower(test.value), {})))
      throw InputError(test.place + " fails without any slip, so it would seem to catch them all");
  }
}

std::optional<bool> BackendTests::catches(const Slip& slip) const {
  if (parse_opset(slip.opset).family != "onnx") return std::nullopt;
  Contestant contestant(slip);
  return std::ranges::any_of(tests_, [&](const StoredCase& test) {
    const std::optional<Answer> answer = contestant.answer(Expectation(test.value));
    return !answer || !passes_backend_test(test, *answer);
  });
}

}  // namespace poolcheck::trials
