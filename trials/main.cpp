#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "poolcheck/cli/arguments.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/trials/implementations.hpp"
#include "poolcheck/trials/lawful_trial.hpp"
#include "poolcheck/trials/slips.hpp"
#include "poolcheck/trials/wrong_trial.hpp"

namespace poolcheck::trials {
namespace {

constexpr std::uint64_t kMostCases = 1'000'000'000'000;

std::int64_t count_option(const Arguments& arguments, const char* option, std::int64_t fallback) {
  return static_cast<std::int64_t>(arguments.number(option, 1, kMostCases).value_or(fallback));
}

std::int64_t jobs_option(const Arguments& arguments) {
  const unsigned cores = std::max(std::thread::hardware_concurrency(), 1U);
  return static_cast<std::int64_t>(arguments.number("jobs", 1, 1024).value_or(cores));
}

bool wrong(const Arguments& arguments) {
  WrongTrial trial;
  for (const std::string& operand : arguments.operands())
    trial.slips.push_back(slip_named(operand));
  if (trial.slips.empty()) trial.slips.assign(kSlips.begin(), kSlips.end());
  trial.seeds = arguments.number("seeds", 1, 10'000).value_or(trial.seeds);
  trial.cases = count_option(arguments, "cases", trial.cases);
  trial.gate_cases = count_option(arguments, "gate-cases", trial.gate_cases);
  trial.jobs = jobs_option(arguments);
  trial.fresh_cases = count_option(arguments, "fresh-cases", trial.fresh_cases);
  trial.lists_findings = arguments.has("findings");
  trial.backend_tests = arguments.text("backend-tests");
  return run_wrong_trial(trial, std::cout);
}

bool lawful(const Arguments& arguments) {
  LawfulTrial trial;
  trial.cases = count_option(arguments, "cases", trial.cases);
  trial.seed = arguments.number("seed", 0, UINT64_MAX).value_or(trial.seed);
  trial.jobs = jobs_option(arguments);
  return run_lawful_trial(trial, std::cout);
}

bool serve(const Arguments& arguments) {
  if (arguments.operands().size() != 1) throw InputError("serve takes one NAME[+NAME...], or none");
  const auto mutant = make_mutant(arguments.operands().front());
  for_each_case("-", [&](const StoredCase& stored) {
    if (!(std::cout << to_text(mutant->run(stored.value).front().answer) << '\n' << std::flush))
      throw InputError("cannot write the answer");
  });
  return true;
}

bool list(const Arguments& /*arguments*/) {
  for (const Slip& slip : kSlips)
    std::cout << fmt::format("{:<32}{:<10}{:<12}{}\n", slip.name, name(slip.kind), slip.opset,
                             slip.sentence);
  return true;
}

struct Subcommand {
  std::string name;
  std::string operands;
  std::string summary;
  bool (*run)(const Arguments&);
  std::vector<Option> options;
};

std::vector<Subcommand> subcommands() {
  const auto option = [](const char* name, const char* value, const char* help) {
    return Option{name, Option::Use::once, value, help};
  };
  const Option jobs = option("jobs", "N", "Parallel jobs. Default: one for each core.");
  return {
      {"wrong",
       "[NAME...]",
       "Measure how soon each wrong implementation is caught.",
       wrong,
       {option("seeds", "N", "Try the seeds from 1 to N. Default: 10."),
        option("cases", "N", "A slip not caught within N cases is missed. Default: 20000."),
        option("gate-cases", "N", "Cases of the gate that shrinks and diagnoses. Default: 2000."),
        option("fresh-cases", "N", "Hold the stated conditions to N cases of another seed."),
        {"findings", Option::Use::flag, "", "List each slip's findings."},
        option("backend-tests", "DIR", "Also try ONNX's backend tests in DIR."),
        jobs}},
      {"lawful",
       "",
       "Check that correct implementations raise no alarm.",
       lawful,
       {option("cases", "N", "Default: 1000000."), option("seed", "N", "Default: 1."), jobs}},
      {"serve",
       "NAME[+NAME...]",
       "Answer cases on standard input with these slips, or with 'none'.",
       serve,
       {}},
      {"list", "", "Print every slip.", list, {}}};
}

int run_program(const std::vector<std::string>& words) {
  const std::vector<Subcommand> all = subcommands();
  if (words.size() < 2 || words[1] == "--help" || words[1] == "-h") {
    std::ostream& out = words.size() < 2 ? std::cerr : std::cout;
    out << "poolcheck-trials tests poolcheck.\n\nUsage: poolcheck-trials COMMAND [OPTIONS]\n\n";
    for (const Subcommand& command : all)
      out << fmt::format("  {:<8}{}\n", command.name, command.summary);
    return words.size() < 2 ? 2 : 0;
  }
  const auto command = std::ranges::find(all, words[1], &Subcommand::name);
  if (command == all.end()) {
    std::vector<std::string> known(all.size());
    std::ranges::transform(all, known.begin(), &Subcommand::name);
    throw InputError(unknown_name("command", words[1], known));
  }
  const Arguments arguments(words, command->options);
  if (arguments.has("help")) {
    std::cout << fmt::format("{}\n\nUsage: poolcheck-trials {} [OPTIONS] {}\n\n{}",
                             command->summary, command->name, command->operands,
                             describe_options(command->options));
    return 0;
  }
  if (command->operands.empty() && !arguments.operands().empty())
    throw InputError("unexpected argument " + in_quotes(arguments.operands().front()));
  return command->run(arguments) ? 0 : 1;
}

}  // namespace
}  // namespace poolcheck::trials

int main(int argc, char** argv) {
  // Cases on standard input are read a character at a time, which is slow through C's buffer.
  std::ios::sync_with_stdio(false);
  try {
    return poolcheck::trials::run_program({argv, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "poolcheck-trials: " << error.what() << '\n';
    return 2;
  }
}
