#include "poolcheck/suites/sweep/sweep.hpp"

#include <utility>

#include "poolcheck/cli/running.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/suites/gate.hpp"

namespace poolcheck {
namespace {

ExitStatus sweep_main(const Arguments& arguments) {
  SweepRequest request{.selection = selection_of(arguments),
                       .seed = seed_of(arguments).value_or(kDefaultSeed),
                       .most_cases = cases_of(arguments),
                       .all_numberings = arguments.has("all-numberings")};
  if (const auto box = arguments.text("box"))
    request.box = at_place("--box", [&] { return parse_box(*box); });
  return run_and_report(arguments, [&](const Targets& targets, const RunOptions& options) {
    for (const auto& target : targets) request.targets.push_back(target->capabilities());
    request.jobs = options.jobs;
    return run_sweep(Sweep(std::move(request)), targets, options);
  });
}

}  // namespace

Command sweep_command() {
  return {
      .name = "sweep",
      .summary = "Judge every small geometry.",
      .details =
          "One axis takes every combination of the sizes in a box, in every mode, at each position "
          "of ranks 1 to 3.\n"
          "The notes of the result say what was covered. The default box holds millions of cases, "
          "so narrow it\n"
          "for a slow target.\n\n"
          "Examples:\n"
          "  poolcheck sweep\n"
          "  poolcheck sweep --target optimized --opset onnx:22 --box input=1-16,kernel=1-7\n"
          "  poolcheck sweep --opset torch --box rank=2 --dtype f32\n",
      .options = running_options(
          {{"box", Option::Use::once, "SIZES",
            "The ranges to change. Default: " + to_string(Box()) + "."},
           {"all-numberings", Option::Use::flag, "",
            "Give each geometry every index numbering. Without it the numberings take turns."},
           {"cases", Option::Use::once, "N",
            "At most so many, over all shards, spread evenly over the box. Default: all."},
           {"seed", Option::Use::once, "N",
            "Another seed gives each geometry other values and another type. Default: " +
                std::to_string(kDefaultSeed) + "."}}),
      .run = sweep_main};
}

}  // namespace poolcheck
