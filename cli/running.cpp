#include "poolcheck/cli/running.hpp"

#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/tensor_json.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reports/progress.hpp"
#include "poolcheck/reports/report_files.hpp"
#include "poolcheck/reports/terminal.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

using enum Option::Use;

constexpr std::uint64_t kMostCases = 1'000'000'000'000;
constexpr std::uint64_t kMostJobs = 1024;
constexpr std::uint64_t kMostShards = 1'000'000;

/// The cores that this process may use, which a container or a scheduler can restrict.
std::uint64_t usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

/// CI systems often attach a terminal that keeps every redrawn line.
bool is_interactive(int stream) {
  const char* terminal = std::getenv("TERM");
  return ::isatty(stream) == 1 && !is_set("CI") &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void read_shard(const std::string& text, RunOptions& options) {
  const std::size_t slash = text.find('/');
  const auto shard = parse_whole<std::uint64_t>(text.substr(0, slash));
  const auto count = slash == std::string::npos
                         ? std::nullopt
                         : parse_whole<std::uint64_t>(text.substr(slash + 1));
  if (!shard || !count || *shard >= *count || *count > kMostShards) {
    throw InputError("--shard takes I/N with I from 0 to N-1, as in 0/4, not " + in_quotes(text));
  }
  options.shard = static_cast<std::int64_t>(*shard);
  options.shard_count = static_cast<std::int64_t>(*count);
}

Policy policy_of(const Arguments& arguments) {
  Policy policy;
  if (arguments.has("strict")) policy.readings = Readings::principal_only;
  if (arguments.has("narrow-sums")) policy.accumulation = Accumulation::element_type;
  if (!arguments.has("no-baseline")) {
    for (const std::string& file : arguments.all("baseline")) {
      policy.baseline.add_file(file);
      for (const BaselineEntry& entry : policy.baseline.entries()) {
        at_place(printable(file), [&] { known_target(entry.target); });
      }
    }
    policy.baseline.add_shipped();
  } else if (arguments.has("baseline")) {
    throw InputError("--baseline and --no-baseline exclude each other");
  }
  return policy;
}

RunOptions run_options_of(const Arguments& arguments) {
  RunOptions options{policy_of(arguments)};
  options.jobs =
      static_cast<std::int64_t>(arguments.number("jobs", 1, kMostJobs).value_or(usable_cores()));
  options.timeout = timeout_of(arguments);
  if (const auto shard = arguments.text("shard")) read_shard(*shard, options);
  return options;
}

std::vector<std::string> judging_options_of(const Arguments& arguments) {
  std::vector<std::string> words;
  for (const std::string name : {"strict", "narrow-sums", "no-baseline"}) {
    if (arguments.has(name)) words.push_back("--" + name);
  }
  if (const auto timeout = arguments.text("timeout"))
    words.insert(words.end(), {"--timeout", *timeout});
  return words;
}

}  // namespace

Option timeout_option() {
  return {"timeout", once, "SECONDS", "How long a target may take for one case. Default: 10."};
}

std::vector<Option> running_options(const std::vector<Option>& own) {
  std::vector<Option> options{
      {"target", repeated, "NAME",
       "What to test; see `poolcheck list targets`. May be repeated. Default: optimized and "
       "libtorch."},
      {"opset", repeated, "OPSET",
       "Only this opset, such as onnx:19 or torch; onnx alone means every version. May be "
       "repeated."},
      {"op", repeated, "NAME", "Only this operator, spelt as in its opset. May be repeated."},
      {"dtype", repeated, "TYPE",
       "Only this element type: f64, f32, f16, bf16, i8, u8, i32 or i64. May be repeated."}};
  options.insert(options.end(), own.begin(), own.end());
  options.insert(
      options.end(),
      {{"jobs", once, "N",
        "Cases in flight at once; the result does not depend on it. Default: one for each core."},
       {"shard", once, "I/N", "Only part I of N, counting from 0."},
       timeout_option(),
       {"baseline", repeated, "FILE",
        "Accept the failures that FILE describes, beside libtorch's known faults."},
       {"no-baseline", flag, "", "Accept no failure, not even libtorch's known faults."},
       {"strict", flag, "",
        "Accept only the principal reading of each open rule, and no answer to an invalid case."},
       {"narrow-sums", flag, "",
        "Let f16 and bf16 be summed in their own precision instead of f32."},
       {"out", once, "DIR",
        "Where results.json, report.html and junit.xml go. Default: poolcheck-out."}});
  return options;
}

Selection selection_of(const Arguments& arguments) {
  Selection selection{.ops = arguments.all("op")};
  for (const std::string& text : arguments.all("opset")) {
    at_place("--opset", [&] { family_of(selection.opsets.emplace_back(parse_opset(text))); });
  }
  for (const std::string& name : arguments.all("dtype")) {
    selection.types.push_back(at_place("--dtype", [&] { return parse_element_type(name); }));
  }
  at_place("--op", [&] { selection.check(); });
  return selection;
}

Seconds timeout_of(const Arguments& arguments) {
  return Seconds(arguments.positive_real("timeout").value_or(RunOptions().timeout.count()));
}

std::optional<std::int64_t> cases_of(const Arguments& arguments) {
  return arguments.number("cases", 0, kMostCases);
}

std::optional<std::uint64_t> seed_of(const Arguments& arguments) {
  return arguments.number("seed", 0, UINT64_MAX);
}

ExitStatus run_and_report(const Arguments& arguments,
                          const std::function<Result(const Targets&, const RunOptions&)>& suite) {
  // A reader that leaves early, such as `head`, must not cost the reports.
  std::signal(SIGPIPE, SIG_IGN);
  RunOptions options = run_options_of(arguments);
  const std::vector<std::string> names = arguments.has("target")
                                             ? arguments.all("target")
                                             : std::vector<std::string>{"optimized", "libtorch"};
  const Targets targets = at_place("--target", [&] { return start_targets(names); });
  const std::filesystem::path out = arguments.text("out").value_or("poolcheck-out");
  at_place("--out", [&] { prepare_report_dir(out); });

  Progress progress(std::cerr, is_interactive(STDERR_FILENO));
  options.on_progress = [&](std::int64_t done, std::int64_t total, std::int64_t failed) {
    progress.update(done, total, failed);
  };
  Result result = suite(targets, options);
  progress.finish();
  result.run.command = arguments.command_line();
  result.run.judging_options = judging_options_of(arguments);

  // The summary first, so that a full disk does not lose the verdict too.
  std::cout << terminal_summary(result, out, is_interactive(STDOUT_FILENO) && !is_set("NO_COLOR"))
            << std::flush;
  write_reports(result, out);
  return result.passed() ? ExitStatus::success : ExitStatus::failure;
}

}  // namespace poolcheck
