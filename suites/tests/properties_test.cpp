#include <gtest/gtest.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "poolcheck/generators/cases.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/verdict.hpp"
#include "poolcheck/targets/registry.hpp"
#include "poolcheck/targets/tests/fake_target.hpp"
#include "poolcheck/targets/worker.hpp"

// RapidCheck runs these, with the generators and the shrinking of the gate.
namespace poolcheck {
namespace {

constexpr int kValidCases = 400;
constexpr int kInvalidCases = 40;

/// RapidCheck's account of the shrunk counterexample; empty if there is none.
std::string counterexample(Target& target, const rc::Gen<Case>& cases, int count,
                           const Policy& policy) {
  Worker worker(target, Seconds(60));
  const auto conforms = [&] {
    const Case question = *cases;
    Expectation expectation(question);
    const Verdict verdict = reach_verdict(expectation, worker.run(question), target, policy);
    if (verdict.judgement.failure && verdict.cover == nullptr)
      RC_FAIL(verdict.judgement.failure->message);
    if (!verdict.judgement.supported) RC_FAIL("unsupported");
  };
  rc::detail::TestParams parameters;
  parameters.seed = 20;
  parameters.maxSuccess = count;
  rc::detail::TestListenerAdapter quiet;
  const auto result =
      rc::detail::checkTestable(conforms, rc::detail::TestMetadata(), parameters, quiet);
  std::ostringstream account;
  if (!result.is<rc::detail::SuccessResult>()) rc::detail::printResultMessage(result, account);
  return account.str();
}

void expect_conformance(const std::string& name, const std::vector<Subject>& subjects,
                        const Policy& policy) {
  const Targets targets = start_targets({name});
  for (const Subject& subject : subjects) {
    EXPECT_EQ(counterexample(*targets[0], valid_cases(subject), kValidCases, policy), "");
    EXPECT_EQ(counterexample(*targets[0], invalid_cases(subject), kInvalidCases, policy), "");
  }
}

class Operator : public testing::TestWithParam<Subject> {};

TEST_P(Operator, OptimizedGivesThePrincipalReadings) {
  expect_conformance("optimized", {GetParam()}, {.readings = Readings::principal_only});
}

INSTANTIATE_TEST_SUITE_P(Each, Operator, testing::ValuesIn(Selection().subjects()),
                         [](const auto& subject) {
                           return subject.param.opset.family +
                                  std::to_string(subject.param.opset.version) + "_" +
                                  subject.param.version->op;
                         });

/// A test for each family and not each operator, as every test loads libtorch anew.
class OpsetFamily : public testing::TestWithParam<Family> {
 protected:
  static std::vector<Subject> subjects() { return Selection{{{GetParam().name}}}.subjects(); }
};

TEST_P(OpsetFamily, TheReferenceAcceptsItsOwnAnswers) {
  expect_conformance("reference", subjects(), {.readings = Readings::principal_only});
}

TEST_P(OpsetFamily, LibtorchAgreesApartFromItsKnownFaults) {
  Policy policy;
  policy.baseline.add_shipped();
  // Elsewhere the oracle has read the opset for itself, so it must also refuse what is invalid.
  if (GetParam().name != "torch") policy.readings = Readings::principal_only;
  expect_conformance("libtorch", subjects(), policy);
}

INSTANTIATE_TEST_SUITE_P(Each, OpsetFamily, testing::ValuesIn(families()),
                         [](const auto& family) { return family.param.name; });

TEST(Properties, ShrinkAndPrintACounterexample) {
  const Targets targets = fake_target([](const Case& /*question*/) { return Invalid{"no"}; });
  const std::string account = counterexample(
      *targets[0], valid_cases(Selection{{{"tract"}}}.subjects().front()), kValidCases, {});
  EXPECT_NE(account.find(R"("input":{"dtype":"f32","shape":[1,1,1],"data":[0]})"),
            std::string::npos)
      << account;
}

}  // namespace
}  // namespace poolcheck
