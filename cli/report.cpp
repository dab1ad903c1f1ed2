#include "poolcheck/cli/running.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/suites/merge.hpp"

namespace poolcheck {
namespace {

ExitStatus report_main(const Arguments& arguments) {
  std::vector<NamedResult> parts;
  for (const std::string& path : arguments.operands()) parts.push_back({path, read_results(path)});
  return publish(merge_results(std::move(parts)), out_of(arguments));
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .operands = "DIR...",
          .least_operands = 1,
          .most_operands = SIZE_MAX,
          .summary = "Merge results, and render them again.",
          .details =
              "Each DIR is the --out of a run, or its results.json. The shards of one run give the "
              "counts and\n"
              "findings of that run. A missing shard is named and fails the report; a repeated one "
              "is an error.\n\n"
              "Example:\n"
              "  poolcheck report shard-0 shard-1 shard-2 --out merged\n",
          .options = {out_option()},
          .run = report_main};
}

}  // namespace poolcheck
