#include "poolcheck/cli/running.hpp"
#include "poolcheck/suites/gate.hpp"

namespace poolcheck {
namespace {

ExitStatus check_main(const Arguments& arguments) {
  const Schedule schedule(selection_of(arguments), seed_of(arguments).value_or(kDefaultSeed));
  const std::int64_t cases = cases_of(arguments).value_or(kDefaultGateCases);
  return run_and_report(arguments, [&](const Targets& targets, const RunOptions& options) {
    return run_gate(schedule, cases, targets, options);
  });
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "The gate: judge a fixed number of generated cases.",
          .details =
              "Each case depends only on the seed, its number and the selection, so a run repeats "
              "exactly.\n"
              "Failures are grouped by rule and shrunk.\n\n"
              "Examples:\n"
              "  poolcheck check\n"
              "  poolcheck check --target optimized --opset onnx:22 --op AveragePool --dtype f16\n"
              "  poolcheck check --target libtorch --opset torch --no-baseline\n",
          .options = running_options(
              {{"cases", Option::Use::once, "N",
                "How many, over all shards. Default: " + std::to_string(kDefaultGateCases) + "."},
               {"seed", Option::Use::once, "N",
                "Another seed gives other cases. Default: " + std::to_string(kDefaultSeed) + "."}}),
          .run = check_main};
}

}  // namespace poolcheck
