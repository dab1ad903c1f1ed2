#include <algorithm>
#include <iostream>

#include "poolcheck/cli/command.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/reports/terminal.hpp"

namespace poolcheck {
namespace {

ExitStatus diff_main(const Arguments& arguments) {
  const Result earlier = read_results(arguments.operands()[0]);
  const Result later = read_results(arguments.operands()[1]);
  const Changes changes = changes_between(earlier, later);
  std::cout << changes_text(changes);
  const bool is_conclusive = !later.run.is_incomplete && later.total().judged() > 0;
  if (!is_conclusive) std::cout << "\nThe later run is incomplete, or judged nothing.\n";
  return is_conclusive && std::ranges::all_of(changes.added, &Finding::accepted)
             ? ExitStatus::success
             : ExitStatus::failure;
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .operands = "OLD NEW",
      .least_operands = 2,
      .most_operands = 2,
      .summary = "Compare two results: which findings are new, fixed or unchanged.",
      .details =
          "Each is the --out of a run, or its results.json. The exit status is 1 if NEW has a "
          "finding that OLD\n"
          "lacks and its baseline does not accept, or if it is incomplete or judged nothing.\n\n"
          "Example:\n"
          "  poolcheck diff results-of-main poolcheck-out\n",
      .run = diff_main};
}

}  // namespace poolcheck
