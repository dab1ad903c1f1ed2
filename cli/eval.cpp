#include "poolcheck/suites/eval.hpp"

#include <iostream>

#include "poolcheck/cli/bad_cases.hpp"
#include "poolcheck/cli/running.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

ExitStatus eval_main(const Arguments& arguments) {
  const Seconds timeout = timeout_of(arguments);
  const Targets targets =
      at_place("--target", [&] { return start_targets(arguments.all("target")); });
  // As a target, the reference could not name the open rules.
  Target* const target =
      targets.empty() || targets.front()->name() == "reference" ? nullptr : targets.front().get();
  const std::string file = arguments.operands().empty() ? "-" : arguments.operands().front();
  BadCases bad_cases;
  const bool answered_all =
      eval_cases(file, target, timeout, std::cout, [&](const BadCase& bad) { bad_cases.add(bad); });
  return bad_cases.finish(answered_all ? ExitStatus::success : ExitStatus::failure);
}

}  // namespace

Command eval_command() {
  return {.name = "eval",
          .operands = "[FILE]",
          .most_operands = 1,
          .summary = "Print the answer to each case, one a line.",
          .details =
              "Reads cases from FILE or standard input, and answers each as soon as it arrives. "
              "The reference's\n"
              "answers list the open rules that touch the case. Where a target crashes or hangs, "
              "the line is\n"
              "{\"error\": ...} and the exit status is 1. A case that cannot be read gets such a "
              "line too,\n"
              "and the exit status is 2.\n\n"
              "Examples:\n"
              "  poolcheck eval examples/cases.jsonl\n"
              "  poolcheck eval --target libtorch < examples/cases.jsonl\n",
          .options = {{"target", Option::Use::once, "NAME",
                       "Whose answers to print. Default: reference."},
                      timeout_option()},
          .run = eval_main};
}

}  // namespace poolcheck
