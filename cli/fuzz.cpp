#include "poolcheck/suites/fuzz/fuzz.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iostream>
#include <random>
#include <set>

#include "poolcheck/cli/bad_cases.hpp"
#include "poolcheck/cli/running.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reports/report_files.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/reports/terminal.hpp"
#include "poolcheck/suites/merge.hpp"

namespace poolcheck {
namespace {

std::uint64_t fresh_seed() {
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>(0, 999'999'999'999)(entropy);
}

/// Nothing if there is no run yet, so that a job that may be restarted can always pass --resume.
std::optional<Result> run_to_resume(const Arguments& arguments) {
  const std::filesystem::path out = out_of(arguments);
  if (!arguments.has("resume") || !std::filesystem::exists(out / kResultsFile)) return std::nullopt;
  Result earlier = read_results(out);
  const RunOptions options = run_options_of(arguments);
  const bool is_same_run =
      settings_of(earlier.run) ==
          settings_of({.suite = "fuzz", .command = arguments.command_line()}) &&
      earlier.run.seed && seed_of(arguments).value_or(*earlier.run.seed) == earlier.run.seed &&
      earlier.run.shard == options.shard && earlier.run.shard_count == options.shard_count;
  if (!is_same_run) {
    throw InputError(
        fmt::format("--resume: the run in {} had other options: {}", in_quotes(out.string()),
                    printable(fmt::format("{}", fmt::join(earlier.run.command, " ")))));
  }
  return earlier;
}

Replay corpus_in(const std::filesystem::path& folder, const Selection& selection,
                 BadCases& bad_cases) {
  if (!std::filesystem::exists(folder)) return {};
  if (!std::filesystem::is_directory(folder))
    throw InputError("--corpus: " + in_quotes(folder.string()) + " is not a folder");
  return load_corpus(folder, selection, [&](const BadCase& bad) { bad_cases.add(bad); });
}

ExitStatus fuzz_main(const Arguments& arguments) {
  const std::optional<double> seconds = arguments.duration("time");
  const std::optional<std::int64_t> cases = cases_of(arguments);
  const Selection selection = selection_of(arguments);
  const std::filesystem::path out = out_of(arguments);
  const std::filesystem::path corpus = arguments.text("corpus").value_or(out / "corpus");
  std::optional<Result> earlier = run_to_resume(arguments);
  const std::uint64_t seed =
      earlier ? *earlier->run.seed : seed_of(arguments).value_or(fresh_seed());
  BadCases bad_cases;
  Replay stored = corpus_in(corpus, selection, bad_cases);

  Session session(arguments);
  session.progress().count_down(Seconds(seconds.value_or(HUGE_VAL)));
  std::set<std::string> announced;
  // The disk may have room again by the next time.
  const auto try_to = [&](const auto& write) {
    try {
      write();
    } catch (const InputError& error) {
      if (!announced.insert(error.what()).second) return;
      session.progress().finish();
      std::cerr << "poolcheck: " << error.what() << '\n';
    }
  };
  const auto save = [&](Result result) {
    session.describe(result);
    for (const Finding& finding : result.findings) {
      if (finding.accepted()) continue;
      const std::size_t before = announced.size();
      announced.insert(finding.target + finding.id);
      for (const std::string& part : finding.parts) announced.insert(finding.target + part);
      if (announced.size() == before) continue;
      session.progress().finish();
      std::cerr << "Found " + finding_line(finding) + "\n";
    }
    try_to([&] { add_to_corpus(result, corpus); });
    try_to([&] { write_reports(result, out); });
  };
  const Campaign campaign{Schedule(selection, seed, focus_of(arguments, session.targets())),
                          seconds ? std::optional(Seconds(*seconds)) : std::nullopt,
                          cases,
                          std::move(stored),
                          std::move(earlier),
                          save};
  Result result = run_fuzz(campaign, session.targets(), session.options());
  try_to([&] { add_to_corpus(result, corpus); });
  return bad_cases.finish(session.finish(std::move(result)));
}

}  // namespace

Command fuzz_command() {
  using enum Option::Use;
  return {
      .name = "fuzz",
      .summary = "Judge generated cases until the time is up.",
      .details =
          "Cases are steered toward what has been rarest so far. Each finding is written as it "
          "appears, and its\n"
          "case goes into a corpus that later runs replay first. Ctrl-C ends the run with a "
          "full report.\n\n"
          "Examples:\n"
          "  poolcheck fuzz --time 10m\n"
          "  poolcheck fuzz --time 8h --target plugin:./libmine.so --out nightly --resume\n",
      .options = running_options(
          {{"time", once, "TIME", "How long, as in 90s, 10m or 1h30m. Default: until Ctrl-C."},
           {"cases", once, "N", "At most so many generated cases, over all shards."},
           {"seed", once, "N", "Default: a fresh one."},
           {"corpus", once, "DIR", "Where the cases of findings are kept. Default: OUT/corpus."},
           {"resume", flag, "", "Continue the run in --out, with its seed, counts and findings."}}),
      .run = fuzz_main};
}

}  // namespace poolcheck
