#include "poolcheck/suites/replay.hpp"

#include "poolcheck/cli/bad_cases.hpp"
#include "poolcheck/cli/running.hpp"

namespace poolcheck {
namespace {

ExitStatus replay_main(const Arguments& arguments) {
  seed_of(arguments);
  const std::vector<std::string>& paths = arguments.operands();
  BadCases bad_cases;
  const Replay replay =
      stream_replay({paths.begin(), paths.end()}, selection_of(arguments), cases_of(arguments),
                    [&](const BadCase& bad) { bad_cases.add(bad); });
  if (bad_cases.any() && replay.size() == 0) return bad_cases.finish(ExitStatus::wrong_input);
  return bad_cases.finish(
      run_and_report(arguments, [&](const Targets& targets, const RunOptions& options) {
        return run_replay(replay, targets, options);
      }));
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .operands = "PATH...",
      .least_operands = 1,
      .most_operands = SIZE_MAX,
      .summary = "Judge stored cases: case files, folders of them, ONNX backend tests.",
      .details =
          "A case file holds one JSON object, an array of them, or one a line; - is standard "
          "input.\n"
          "Folders are searched for *.json, *.jsonl and model.onnx. An expected answer stored with "
          "a case\n"
          "must be acceptable to the reference too. If a case cannot be read the others still run, "
          "and\n"
          "the exit status is 2.\n\n"
          "Examples:\n"
          "  poolcheck replay examples/cases.jsonl\n"
          "  poolcheck replay --target optimized path/to/onnx/backend/test/data\n",
      .options = running_options(
          {{"cases", Option::Use::once, "N", "Only the first N, over all shards. Default: all."},
           {"seed", Option::Use::once, "N", "Has no effect on stored cases."}}),
      .run = replay_main};
}

}  // namespace poolcheck
