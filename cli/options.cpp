#include "poolcheck/cli/options.hpp"

#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/formats/tensor_json.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

using enum Option::Use;

constexpr std::uint64_t kMostCases = 1'000'000'000'000;
constexpr std::uint64_t kMostJobs = 1024;
constexpr std::uint64_t kMostMegabytes = 1 << 30;

/// The cores that this process may use, which a container or a scheduler can restrict.
std::uint64_t usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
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

/// A target's processes keep the working directory that they were forked in.
template <class Start>
Targets started_in(const std::filesystem::path& folder, const Start& start) {
  const std::filesystem::path origin = std::filesystem::current_path();
  std::error_code error;
  std::filesystem::current_path(folder, error);
  if (error)
    throw InputError("--target-dir: " + in_quotes(folder.string()) + ": " + error.message());
  try {
    Targets targets = start();
    std::filesystem::current_path(origin);
    return targets;
  } catch (...) {
    std::filesystem::current_path(origin, error);
    throw;
  }
}

Capabilities capabilities_in_file(const std::string& file) {
  constexpr std::int64_t kMostBytes = std::int64_t{16} << 20;
  const std::string source = printable(file);
  std::ifstream text = open_for_reading(file, kMostBytes);
  return parse_capabilities(to_text(JsonStream(text, source, kMostBytes).only_value()), source);
}

/// Says what of the file cannot hold for the target, which would otherwise seem to be tested.
void declare_from_file(Target& target, const Capabilities& file) {
  const Capabilities own = target.capabilities();
  const std::string name = in_quotes(target.name());
  const auto note = [](const std::string& text) {
    std::cerr << "poolcheck: --capabilities: " << text << '\n';
  };
  const bool leaves_out_nhwc = own.layouts.empty() && file.layouts == std::vector{Layout::planar};
  if (!file.layouts.empty() && !leaves_out_nhwc &&
      !std::ranges::is_permutation(file.layouts, own.layouts))
    note(name + " keeps its layouts, which only a target itself can declare");
  if (!known_target(target.name()).is_bound_by_declaration) return target.declare(file);
  const std::optional<Capabilities> common = narrowed(own, file);
  if (!common)
    throw InputError("--capabilities: " + name + " itself declares none of the file's cases");
  if (file.is_declared && common->supports != file.supports)
    note(name + " gets only those of the file's cases that it declares itself");
  target.declare(*common);
}

Policy policy_of(const Arguments& arguments) {
  Policy policy;
  if (arguments.has("update-baseline") && arguments.all("baseline").size() != 1)
    throw InputError("--update-baseline needs one --baseline FILE to write");
  if (arguments.has("update-baseline") && arguments.has("shard"))
    throw InputError("--update-baseline needs a whole run, not a --shard");
  if (arguments.has("strict")) policy.readings = Readings::principal_only;
  if (arguments.has("narrow-sums")) policy.accumulation = Accumulation::element_type;
  if (!arguments.has("no-baseline")) {
    for (const std::string& file : arguments.all("baseline")) {
      if (arguments.has("update-baseline") && !std::filesystem::exists(file)) continue;
      policy.baseline.add_file(file);
    }
    for (const BaselineEntry& entry : policy.baseline.entries())
      at_place(entry.place_with_line, [&] { known_target(entry.target); });
    policy.baseline.add_shipped();
  } else if (arguments.has("baseline")) {
    throw InputError("--baseline and --no-baseline exclude each other");
  }
  return policy;
}

}  // namespace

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
  for (const std::string name : {"strict", "narrow-sums", "no-baseline", "no-config"}) {
    if (arguments.has(name)) words.push_back("--" + name);
  }
  for (const std::string name : {"timeout", "memory", "capabilities", "target-dir"}) {
    if (const auto value = arguments.text(name)) words.insert(words.end(), {"--" + name, *value});
  }
  return words;
}

Option timeout_option() {
  return {"timeout", once, "SECONDS", "How long a target may take for one case. Default: 10."};
}

Option out_option() {
  return {"out", once, "DIR", "Where the reports and reproducers go. Default: poolcheck-out."};
}

std::vector<Option> judging_options() {
  return {
      {"target", repeated, "NAME",
       "What to test: exec:COMMAND, plugin:PATH, python:FILE:FUNCTION, or one of `poolcheck list "
       "targets`. May be repeated. Default: optimized and libtorch."},
      {"capabilities", once, "FILE",
       "What the targets support, in place of what they declare. It can only narrow a plug-in's "
       "own declaration."},
      timeout_option(),
      {"memory", once, "MIB", "What a target may use beside the tensors of a case. Default: 2048."},
      {"baseline", repeated, "FILE",
       "Accept the failures that FILE describes, beside the runtimes' known faults."},
      {"no-baseline", flag, "", "Accept no failure, not even the runtimes' known faults."},
      {"strict", flag, "",
       "Accept only the principal reading of each open rule, and no answer to an invalid case."},
      {"narrow-sums", flag, "",
       "Let f16 and bf16 be summed in their own precision instead of f32."},
      {"target-dir", once, "DIR",
       "Start the targets there, so that the paths in --target are from DIR."},
      {"config", once, "FILE",
       "Take the options that are not given here from FILE. Default: poolcheck.ini, if it is in "
       "the working directory."},
      {"no-config", flag, "", "Read no configuration file."},
      {"unset", repeated, "OPTION",
       "Leave out what the configuration file says about OPTION, such as strict. May be "
       "repeated."}};
}

std::vector<Option> running_options(const std::vector<Option>& own) {
  std::vector<Option> options = judging_options();
  options.insert(
      options.begin() + 1,
      {{"opset", repeated, "OPSET",
        "Only this opset, such as onnx:19 or torch; onnx alone means every version. May be "
        "repeated."},
       {"op", repeated, "NAME", "Only this operator, spelt as in its opset. May be repeated."},
       {"dtype", repeated, "TYPE",
        "Only this element type: f64, f32, f16, bf16, i8, u8, i32 or i64. May be repeated."}});
  options.insert(options.begin() + 4, own.begin(), own.end());
  options.insert(
      std::ranges::find(options, "config", &Option::name),
      {{"update-baseline", flag, "",
        "Add each new finding to the --baseline FILE, and retire the entries that no longer fire."},
       {"large", flag, "", "Add a few generated cases with sizes above 2^24."},
       {"jobs", once, "N",
        "Cases in flight at once; the result does not depend on it. Default: one for each core."},
       {"shard", once, "I/N", "Only part I of N, counting from 0; `poolcheck report` merges them."},
       out_option()});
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

Targets targets_of(const Arguments& arguments, const std::vector<std::string>& usual) {
  std::optional<Capabilities> declared;
  if (const auto file = arguments.text("capabilities")) declared = capabilities_in_file(*file);
  const auto megabytes = arguments.number("memory", 1, kMostMegabytes);
  const std::vector<std::string> names = arguments.has("target") ? arguments.all("target") : usual;
  const auto start = [&] { return at_place("--target", [&] { return start_targets(names); }); };
  const auto folder = arguments.text("target-dir");
  Targets targets = folder ? started_in(*folder, start) : start();
  for (const auto& target : targets) {
    if (declared) declare_from_file(*target, *declared);
    if (megabytes) target->limit_memory(static_cast<std::int64_t>(*megabytes) << 20);
  }
  return targets;
}

Focus focus_of(const Arguments& arguments, const Targets& targets) {
  Focus focus{.large = arguments.has("large")};
  for (const auto& target : targets) focus.targets.push_back(target->capabilities());
  return focus;
}

std::filesystem::path out_of(const Arguments& arguments) {
  return arguments.text("out").value_or("poolcheck-out");
}

}  // namespace poolcheck
