#include <fmt/format.h>

#include <iostream>

#include "poolcheck/cli/command.hpp"
#include "poolcheck/cli/completion.hpp"
#include "poolcheck/cli/configuration.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/core/version.hpp"

namespace poolcheck {
namespace {

const std::vector<Command>& commands() {
  static const std::vector<Command> kCommands{
      check_command(),   sweep_command(), fuzz_command(),      replay_command(),  eval_command(),
      explain_command(), scan_command(),  translate_command(), compare_command(), report_command(),
      diff_command(),    list_command(),  completion_command()};
  return kCommands;
}

const Command& command_named(const std::string& name) {
  std::vector<std::string> known;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    known.push_back(command.name);
  }
  if (name.starts_with('-'))
    throw InputError(unknown_name("option", name, {"--help", "--version"}) +
                     ". Other options follow a command");
  throw InputError(unknown_name("command", name, known));
}

std::string overview() {
  std::string text =
      "poolcheck tests pooling operators against ONNX, OpenVINO, torch, MindSpore and tract.\n\n"
      "Usage: poolcheck COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands())
    text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  return text +
         "\n`poolcheck COMMAND --help` describes a command, and `poolcheck --version` gives the "
         "version.\n\n"
         "Exit status: 0, nothing failed beyond the baseline; 1, something did, or nothing was "
         "judged;\n"
         "2, the call or an input file is wrong.\n";
}

std::string usage(const Command& command) {
  return fmt::format("poolcheck {}{}{}{}", command.name,
                     command.options.empty() ? "" : " [OPTIONS]",
                     command.operands.empty() ? "" : " ", command.operands);
}

std::string help(const Command& command) {
  return fmt::format("{}\n\nUsage: {}\n\n{}\n{}", command.summary, usage(command), command.details,
                     describe_options(command.options));
}

ExitStatus print(const std::string& text) {
  std::cout << text;
  return ExitStatus::success;
}

ExitStatus run_configured(const Command& command, const Arguments& given) {
  const Configuration configuration(given, command, commands());
  if (!configuration.announcement().empty())
    std::cerr << "poolcheck: " << configuration.announcement() << '\n';
  try {
    return command.run(configuration.arguments());
  } catch (const InputError& error) {
    throw InputError(configuration.locate(error.what()));
  }
}

ExitStatus run(const std::vector<std::string>& words) {
  const std::string& first = words[1];
  if (first == "--version") return print(fmt::format("poolcheck {}\n", version()));
  if (first == "__complete")
    return print(completions({words.begin() + 2, words.end()}, commands()));
  if (first == "--help" || first == "-h" || first == "help") {
    return print(words.size() > 2 ? help(command_named(words[2])) : overview());
  }
  const Command& command = command_named(first);
  const Arguments arguments(words, command.options);
  if (arguments.has("help")) return print(help(command));
  const std::vector<std::string>& operands = arguments.operands();
  if (operands.size() < command.least_operands) {
    throw InputError(
        fmt::format("{} needs {}. Usage: {}", command.name, command.operands, usage(command)));
  }
  if (operands.size() > command.most_operands) {
    throw InputError(fmt::format("unexpected argument {}. Usage: {}",
                                 in_quotes(operands[command.most_operands]), usage(command)));
  }
  return run_configured(command, arguments);
}

}  // namespace

ExitStatus dispatch(const std::vector<std::string>& words) {
  if (words.size() < 2) {
    std::cerr << overview();
    return ExitStatus::wrong_input;
  }
  try {
    return run(words);
  } catch (const InputError& error) {
    std::cerr << "poolcheck: " << error.what() << '\n';
  } catch (const std::bad_alloc&) {
    std::cerr << "poolcheck: the run could not finish: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "poolcheck: the run could not finish: " << printable(error.what()) << '\n';
  }
  return ExitStatus::wrong_input;
}

}  // namespace poolcheck
