#include "poolcheck/gtest/conformance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <ostream>

#include "poolcheck/core/environment.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/gtest/failure_text.hpp"
#include "poolcheck/gtest/fresh_process.hpp"
#include "poolcheck/suites/gate.hpp"
#include "poolcheck/suites/libfuzzer/in_process.hpp"

namespace poolcheck::gtest {
namespace {

struct Suite {
  std::string name;
  Kernel kernel;
  Options options;
};

template <class Value>
Value number_setting(const char* variable, Value otherwise) {
  const auto text = environment_value(variable);
  if (!text) return otherwise;
  if (const auto value = parse_whole<Value>(*text); value >= Value{0}) return *value;
  throw InputError(fmt::format("{} must be a whole number, not {}", variable, in_quotes(*text)));
}

Policy policy_for(const Options& options) {
  return policy_from_settings(options.strict, options.narrow_sums, options.baseline);
}

Result gate_on(const Suite& suite, const Selection& selection, const Targets& targets) {
  const Options& options = suite.options;
  if (options.cases < 0 || options.jobs < 1 || !(options.timeout > 0))
    throw InputError("cases, jobs and timeout must be positive");
  const Schedule schedule(selection, number_setting("POOLCHECK_SEED", options.seed),
                          {.targets = {targets.front()->capabilities()}});
  return run_gate(
      schedule, number_setting("POOLCHECK_CASES", options.cases), targets,
      {.policy = policy_for(options), .jobs = options.jobs, .timeout = Seconds(options.timeout)});
}

/// A kernel that lacks an operator may still refuse its invalid cases, which proves nothing.
bool has_judged_valid_case(const Result& result, const Suite& suite, const Selection& selection,
                           const Targets& targets) {
  if (result.total().judged() > result.invalid_cases) return true;
  Capabilities valid_only = targets.front()->capabilities();
  valid_only.takes_invalid_cases = false;
  targets.front()->declare(valid_only);
  return gate_on(suite, selection, targets).total().judged() > 0;
}

Messages failures_of_gate(const Suite& suite, const Selection& selection) {
  const bool had_threads = has_other_threads();
  Targets targets;
  targets.push_back(
      std::make_unique<Target>(suite.name, [&] { return load_kernel(suite.kernel); }));
  const Result result = gate_on(suite, selection, targets);

  Messages failures;
  for (const Finding& finding : result.findings) {
    if (finding.accepted()) continue;
    failures.push_back(failure_text(finding));
    if (finding.kind == FailureKind::timeout && had_threads) {
      failures.back() +=
          "\nThis program starts threads before any test, and the kernel runs in a fork without "
          "them. If it needs them, let it start them when first called.";
    }
  }
  if (failures.empty() && !has_judged_valid_case(result, suite, selection, targets)) {
    failures.push_back(fmt::format(
        "No valid case was judged: of {} cases, {} were unsupported and {} not run. Leave out of "
        "the kernel's capabilities what it does not support.",
        result.cases, result.total().unsupported, result.total().not_run));
  }
  return failures;
}

void check_subject(const Suite& suite, const Selection& selection) {
  const Messages failures = where_fork_is_safe([&] {
    try {
      return failures_of_gate(suite, selection);
    } catch (const InputError& error) {
      return Messages{error.what()};
    }
  });
  for (const std::string& failure : failures) ADD_FAILURE() << failure;
}

testing::AssertionResult as_assertion(const InProcessJudge::Ruling& ruling) {
  if (ruling.failure) return testing::AssertionFailure() << *ruling.failure;
  if (!ruling.is_judged) return testing::AssertionFailure() << "the case is not supported";
  return testing::AssertionSuccess();
}

/// `cases` is the JSON of one, or a path.
void replay(const Suite& suite, const std::string& cases) {
  try {
    InProcessJudge judge(suite.name, suite.kernel, policy_for(suite.options));
    std::vector<StoredCase> stored;
    if (cases.starts_with('{')) {
      stored.push_back({parse_case(cases), "POOLCHECK_REPLAY"});
    } else {
      for_each_case(cases, [&](StoredCase each) { stored.push_back(std::move(each)); });
    }
    if (stored.empty()) throw InputError("there is no case");
    for (const StoredCase& each : stored) {
      const testing::AssertionResult result = as_assertion(judge.rule_on(each.value));
      if (!result) ADD_FAILURE() << each.place << ": " << result.message();
    }
  } catch (const InputError& error) {
    ADD_FAILURE() << "POOLCHECK_REPLAY: " << error.what();
  }
}

std::string test_name(const Subject& subject) {
  std::string opset = to_string(subject.opset);
  std::erase(opset, ':');
  return opset + "_" + subject.version->op;
}

}  // namespace

testing::AssertionResult passes(const Kernel& kernel, const std::string& case_json,
                                const Options& options) {
  try {
    const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
    InProcessJudge judge(test == nullptr ? "" : test->test_suite_name(), kernel,
                         policy_for(options));
    return as_assertion(judge.rule_on(parse_case(case_json)));
  } catch (const InputError& error) {
    return testing::AssertionFailure() << error.what();
  }
}

void PrintTo(const Check& check, std::ostream* stream) { *stream << check.name; }

std::vector<Check> checks_of(const std::string& suite, const Kernel& kernel,
                             const Options& options) {
  const auto shared = std::make_shared<const Suite>(Suite{suite, kernel, options});
  if (const auto cases = environment_value("POOLCHECK_REPLAY"))
    return {{"replay", [=] { replay(*shared, *cases); }}};
  try {
    const Capabilities declared = parse_capabilities(load_kernel(kernel)->capabilities(), suite);
    const Schedule everything({}, options.seed, {.targets = {declared}});
    std::vector<Check> checks;
    for (const Subject& subject : everything.subjects()) {
      const Selection selection{{subject.opset}, {subject.version->op}};
      checks.push_back({test_name(subject), [=] { check_subject(*shared, selection); }});
    }
    return checks;
  } catch (const InputError& error) {
    return {{"description", [why = std::string(error.what())] { ADD_FAILURE() << why; }}};
  }
}

}  // namespace poolcheck::gtest
