#include "poolcheck/cli/completion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>

#include "poolcheck/core/element_type.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

constexpr const char* kBashScript =
#include "poolcheck.bash.inc"
    ;
constexpr const char* kZshScript =
#include "poolcheck.zsh.inc"
    ;
constexpr const char* kFishScript =
#include "poolcheck.fish.inc"
    ;

/// Words with their descriptions.
using Candidates = std::map<std::string, std::string>;

/// The word being typed. `before` is the "--option=" that it may start with.
struct Typed {
  std::string before;
  std::string value;
};

std::string offer(const Candidates& candidates, const Typed& typed) {
  std::string reply = "words\n";
  for (const auto& [word, description] : candidates) {
    if (!word.starts_with(typed.value)) continue;
    std::string sentence = description.substr(0, description.find(". "));
    if (sentence.ends_with('.')) sentence.pop_back();
    reply += fmt::format("{}{}\t{}\n", typed.before, word, sentence);
  }
  return reply;
}

Candidates opset_candidates() {
  Candidates candidates;
  for (const Family& family : families()) {
    candidates[std::string(family.name)] = family.description;
    for (int version = 1; version <= family.newest_version; ++version)
      candidates[to_string(Opset{family.name, version})];
  }
  return candidates;
}

Candidates operator_candidates() {
  Candidates candidates;
  for (const Family& family : families()) {
    for (const OperatorVersion& version : family.operators) candidates[std::string(version.op)];
  }
  return candidates;
}

std::string complete_target(const Typed& typed) {
  Candidates candidates;
  for (const KnownTarget& known : known_targets()) {
    if (!known.argument.empty() && typed.value.starts_with(known.name + ":"))
      return fmt::format("files\t{}{}:\n", typed.before, known.name);
    candidates[known.name + (known.needs_argument ? ":" : "")] = known.description;
  }
  return offer(candidates, typed);
}

std::string complete_value(const Option& option, const Command& command, const Typed& typed) {
  if (option.takes_path())
    return fmt::format("{}\t{}\n", option.value_name == "DIR" ? "folders" : "files", typed.before);
  if (option.name == "target") return complete_target(typed);
  Candidates candidates;
  if (option.value_name == "OPSET") candidates = opset_candidates();
  if (option.name == "op") candidates = operator_candidates();
  if (option.name == "dtype") {
    for (const ElementType type : kElementTypes) candidates[std::string(name(type))];
  }
  if (option.name == "unset") {
    for (const Option& other : command.options) candidates[other.name];
  }
  return offer(candidates, typed);
}

/// By the usage line, which names a kind of operand in capitals and lists choices as a|b.
std::string complete_operand(const Command& command, const Typed& typed) {
  if (command.operands.starts_with("OPSET")) return offer(opset_candidates(), typed);
  if (command.operands.find('|') == std::string::npos) return "files\t\n";
  Candidates candidates;
  std::istringstream choices(command.operands);
  for (std::string choice; std::getline(choices, choice, '|');) candidates[choice];
  return offer(candidates, typed);
}

std::string complete_argument(const Command& command, const std::string& previous,
                              const std::string& word) {
  const auto option_with_value = [&](const std::string& text) -> const Option* {
    const Option* option =
        text.starts_with("--") ? find_option(command.options, text.substr(2)) : nullptr;
    return option != nullptr && option->use != Option::Use::flag ? option : nullptr;
  };
  if (const Option* option = option_with_value(previous))
    return complete_value(*option, command, {"", word});
  if (const std::size_t sign = word.find('='); sign != std::string::npos) {
    if (const Option* option = option_with_value(word.substr(0, sign)))
      return complete_value(*option, command, {word.substr(0, sign + 1), word.substr(sign + 1)});
  }
  if (!word.starts_with('-') && command.most_operands > 0)
    return complete_operand(command, {"", word});
  Candidates candidates{{"--help", "Show this help"}};
  for (const Option& option : command.options) candidates["--" + option.name] = option.help;
  return offer(candidates, {"", word});
}

ExitStatus completion_main(const Arguments& arguments) {
  const std::map<std::string, const char*> scripts{
      {"bash", kBashScript}, {"zsh", kZshScript}, {"fish", kFishScript}};
  const std::string& shell = arguments.operands().front();
  if (!scripts.contains(shell))
    throw InputError(unknown_name("shell", shell, {"bash", "zsh", "fish"}));
  std::cout << scripts.at(shell);
  return ExitStatus::success;
}

}  // namespace

std::string completions(const std::vector<std::string>& words,
                        const std::vector<Command>& commands) {
  const std::string word = words.empty() ? "" : words.back();
  if (words.size() <= 1 || (words.size() == 2 && words.front() == "help")) {
    if (word.starts_with('-'))
      return offer({{"--help", "Show the commands"}, {"--version", "Show the version"}},
                   {"", word});
    Candidates candidates;
    for (const Command& command : commands) candidates[command.name] = command.summary;
    return offer(candidates, {"", word});
  }
  const auto command = std::ranges::find(commands, words.front(), &Command::name);
  return command == commands.end() ? offer({}, {})
                                   : complete_argument(*command, words[words.size() - 2], word);
}

Command completion_command() {
  return {.name = "completion",
          .operands = "bash|zsh|fish",
          .least_operands = 1,
          .most_operands = 1,
          .summary = "Print the script that lets a shell complete poolcheck's arguments.",
          .details =
              "The script asks the program for each completion, so it fits any release.\n\n"
              "Examples:\n"
              "  source <(poolcheck completion bash)\n"
              "  source <(poolcheck completion zsh)     # after compinit\n"
              "  poolcheck completion fish | source\n",
          .run = completion_main};
}

}  // namespace poolcheck
