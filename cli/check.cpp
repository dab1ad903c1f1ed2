#include "poolcheck/cli/running.hpp"
#include "poolcheck/suites/gate.hpp"

namespace poolcheck {
namespace {

ExitStatus check_main(const Arguments& arguments) {
  const Selection selection = selection_of(arguments);
  const std::uint64_t seed = seed_of(arguments).value_or(kDefaultSeed);
  const std::optional<std::int64_t> cases = cases_of(arguments);
  return run_and_report(arguments, [&](const Targets& targets, const RunOptions& options) {
    return run_gate(Schedule(selection, seed, focus_of(arguments, targets)),
                    cases.value_or(gate_cases_of(targets)), targets, options);
  });
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "The gate: judge a fixed number of generated cases.",
          .details =
              "Each case depends only on the seed, its number and the selection, so a run repeats "
              "exactly.\n"
              "Failures are grouped by cause and shrunk.\n\n"
              "Examples:\n"
              "  poolcheck check\n"
              "  poolcheck check --target optimized --opset onnx:22 --op AveragePool --dtype f16\n"
              "  poolcheck check --target libtorch --opset torch --no-baseline\n",
          .options = running_options(
              {{"cases", Option::Use::once, "N",
                "How many, over all shards. Default: " + std::to_string(kDefaultGateCases) +
                    ", or fewer for a slow target."},
               {"seed", Option::Use::once, "N",
                "Another seed gives other cases. Default: " + std::to_string(kDefaultSeed) + "."}}),
          .run = check_main};
}

}  // namespace poolcheck
