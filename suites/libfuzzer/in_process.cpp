#include "poolcheck/suites/libfuzzer/in_process.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <utility>

#include "poolcheck/core/environment.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/suites/declared.hpp"

namespace poolcheck {
namespace {

bool flag_setting(const char* variable, bool otherwise) {
  const auto text = environment_value(variable);
  if (!text) return otherwise;
  if (*text != "0" && *text != "1")
    throw InputError(fmt::format("{} must be 0 or 1, not {}", variable, in_quotes(*text)));
  return *text == "1";
}

}  // namespace

Policy policy_from_settings(bool strict, bool narrow_sums, const std::string& baseline) {
  Policy policy;
  if (flag_setting("POOLCHECK_STRICT", strict)) policy.readings = Readings::principal_only;
  if (flag_setting("POOLCHECK_NARROW_SUMS", narrow_sums))
    policy.accumulation = Accumulation::element_type;
  const std::string file = environment_value("POOLCHECK_BASELINE").value_or(baseline);
  if (!file.empty()) policy.baseline.add_file(file);
  return policy;
}

InProcessJudge::InProcessJudge(std::string name, const Kernel& kernel, Policy policy)
    : name_(std::move(name)),
      implementation_(load_kernel(kernel)),
      version_(implementation_->version()),
      capabilities_(parse_capabilities(implementation_->capabilities(), name_)),
      policy_(std::move(policy)) {}

InProcessJudge::Ruling InProcessJudge::rule_on(const Case& question) {
  Expectation expectation(question, policy_.accumulation);
  Ruling ruling;
  if (expectation.too_large() || !capabilities_.includes(expectation)) return ruling;

  const auto note = [&](const Failure& failure, const std::vector<std::string>& paths) {
    ruling.is_judged = true;
    if (ruling.failure ||
        policy_.baseline.cover_of({name_, version_, expectation, failure, paths}) != nullptr)
      return;
    ruling.failure = fmt::format("{}, {}: {}", name(failure.kind), failure.rule().id,
                                 printable(failure.message));
    if (!paths.empty()) *ruling.failure += fmt::format(" (on {})", fmt::join(paths, ", "));
  };
  const auto note_breakdown = [&](FailureKind kind, const std::string& what) {
    note({kind, {&expectation.lowering().family->rule("termination")}, "the target " + what}, {});
  };
  std::vector<Reply> replies;
  try {
    replies = implementation_->run(question);
  } catch (const BrokenDown& broken) {
    const bool is_memory = broken.breakdown().kind == Breakdown::Kind::memory;
    note_breakdown(is_memory ? FailureKind::memory : FailureKind::protocol, broken.what());
  } catch (const std::exception& error) {
    note_breakdown(FailureKind::crash, "threw an exception: " + in_quotes(error.what()));
  }
  for (const Reply& reply : replies) {
    const Judgement judgement =
        judge_as_declared(expectation, reply.answer, capabilities_, policy_.readings);
    ruling.is_judged = ruling.is_judged || judgement.supported;
    if (judgement.failure) note(*judgement.failure, reply.paths);
  }
  return ruling;
}

}  // namespace poolcheck
