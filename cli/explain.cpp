#include <iostream>

#include "poolcheck/cli/bad_cases.hpp"
#include "poolcheck/cli/command.hpp"
#include "poolcheck/cli/options.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reports/explanation.hpp"
#include "poolcheck/suites/replay.hpp"

namespace poolcheck {
namespace {

ExitStatus explain_main(const Arguments& arguments) {
  const std::string& file = arguments.operands().front();
  BadCases bad_cases;
  const Replay replay =
      stream_replay({file}, {}, {}, [&](const BadCase& bad) { bad_cases.add(bad); });
  if (replay.size() == 0) {
    if (!bad_cases.any()) throw InputError(in_quotes(file) + " holds no case");
    return bad_cases.finish(ExitStatus::wrong_input);
  }
  const RunOptions options = run_options_of(arguments);
  const Targets targets = targets_of(arguments);
  bool has_failed = false;
  for (std::int64_t number = 0; number < replay.size(); ++number) {
    const StoredCase stored = replay.at(number);
    const Account account = account_for(stored, targets, options);
    std::cout << (number == 0 ? "" : "\n\n")
              << explanation_text(stored, options.policy.accumulation, account) << std::flush;
    has_failed = has_failed || !account.result.passed();
  }
  return bad_cases.finish(has_failed ? ExitStatus::failure : ExitStatus::success);
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .operands = "FILE",
          .least_operands = 1,
          .most_operands = 1,
          .summary = "Show a case's rules, windows and divisors, and each target's answer.",
          .details =
              "FILE is a case file, or - for standard input. Each of its cases is explained in "
              "turn.\n\n"
              "Example:\n"
              "  poolcheck explain poolcheck-out/corpus/3f2a9c41d07e.json --target onnxruntime\n",
          .options = judging_options(),
          .run = explain_main};
}

}  // namespace poolcheck
