#include "poolcheck/cli/configuration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <optional>

#include "poolcheck/cli/settings.hpp"
#include "poolcheck/cli/trust.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/reports/commands.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsualFile = "poolcheck.ini";
constexpr std::size_t kLargestConfiguration = 64 << 10;

/// The last two would let a gate pass without anyone having asked for that.
constexpr std::array kOnlyOnCommandLine{"config",     "no-config", "unset",
                                        "target-dir", "shard",     "update-baseline"};
/// What suits the gate would cut a replay short, and give each fuzzing run the same cases.
constexpr std::array kOnlyInSections{"cases", "seed"};
/// Their values hold neither commas nor blanks, so one line can list several.
constexpr std::array kListed{"opset", "op", "dtype"};

/// The settings of one level of precedence, by key.
using Level = std::map<std::string, std::vector<Setting>>;

template <class Names>
bool is_among(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

bool reads_configuration(const Command& command) {
  return find_option(command.options, "config") != nullptr;
}

std::optional<fs::path> file_for(const Arguments& given) {
  if (given.has("config") && given.has("no-config"))
    throw InputError("--config and --no-config exclude each other");
  if (given.has("config")) return *given.text("config");
  std::error_code ignored;
  if (given.has("no-config") || !fs::exists(fs::symlink_status(kUsualFile, ignored))) return {};
  if (!fs::is_regular_file(kUsualFile, ignored))
    throw InputError(in_quotes(kUsualFile) + " is not a file; --no-config leaves it out");
  return kUsualFile;
}

std::vector<Section> read_sections(const fs::path& file) {
  std::string text(kLargestConfiguration + 1, '\0');
  std::ifstream stream = open_for_reading(file);
  stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (stream.bad()) throw InputError("cannot read " + in_quotes(file.string()));
  text.resize(stream.gcount());
  if (text.size() > kLargestConfiguration) {
    throw InputError(fmt::format("{} is larger than a configuration file may be, {} KiB",
                                 in_quotes(file.string()), kLargestConfiguration >> 10));
  }
  return parse_settings(text, printable(file.string()));
}

bool is_switched_on(const Setting& flag) {
  const std::string value = lower_case(flag.value.value_or("true"));
  if (is_among(std::array{"true", "yes", "on", "1"}, value)) return true;
  if (is_among(std::array{"false", "no", "off", "0"}, value)) return false;
  throw InputError(fmt::format("{} is true or false, not {}", flag.key, in_quotes(*flag.value)));
}

std::vector<std::string> values_in(const Setting& setting) {
  const std::string value = setting.value.value_or("");
  if (is_among(kListed, setting.key)) return list_items(value);
  return value.empty() ? std::vector<std::string>() : std::vector{value};
}

/// `options` are those that `setting` may name, and `what` is what a message calls them.
void add_setting(Level& level, const Setting& setting, const std::vector<Option>& options,
                 const std::string& what) {
  if (is_among(kOnlyOnCommandLine, setting.key))
    throw InputError(fmt::format("--{} is only for the command line", setting.key));
  const Option* option = find_option(options, setting.key);
  if (option == nullptr) {
    std::vector<std::string> known;
    for (const Option& other : options) {
      if (!is_among(kOnlyOnCommandLine, other.name) && !is_among(known, other.name))
        known.push_back(other.name);
    }
    throw InputError(unknown_name(what, setting.key, known));
  }
  if (option->use == Option::Use::flag) {
    is_switched_on(setting);
  } else if (values_in(setting).empty()) {
    throw InputError(fmt::format("{0} needs a value: {0} = {1}", setting.key, option->value_name));
  }
  std::vector<Setting>& same = level[setting.key];
  if (option->use != Option::Use::repeated && !same.empty())
    throw InputError(fmt::format("{} is already set at {}", setting.key, same.front().place));
  same.push_back(setting);
}

const Command& command_of_section(const std::string& name, const std::vector<Command>& commands) {
  std::vector<std::string> known;
  for (const Command& command : commands) {
    if (command.name == name && reads_configuration(command)) return command;
    if (command.name == name) throw InputError(name + " reads no configuration file");
    if (reads_configuration(command)) known.push_back(command.name);
  }
  throw InputError(unknown_name("section", name, known));
}

/// By command, and under "" for all. The whole file is checked, whichever command runs.
std::map<std::string, Level> levels_of(const std::vector<Section>& sections,
                                       const std::vector<Command>& commands) {
  std::vector<Option> of_any_command;
  for (const Command& command : commands) {
    if (reads_configuration(command))
      of_any_command.insert(of_any_command.end(), command.options.begin(), command.options.end());
  }
  std::map<std::string, Level> levels;
  for (const Setting& setting : sections.front().settings) {
    at_place(setting.place, [&] {
      if (is_among(kOnlyInSections, setting.key)) {
        throw InputError(setting.key +
                         " means something else to each command; put it under a heading such as "
                         "[check]");
      }
      add_setting(levels[""], setting, of_any_command, "key");
    });
  }
  for (const Section& section : sections) {
    for (const std::string& name : section.names) {
      const Command* command =
          at_place(section.place, [&] { return &command_of_section(name, commands); });
      for (const Setting& setting : section.settings) {
        at_place(setting.place, [&] {
          add_setting(levels[name], setting, command->options, "[" + name + "] key");
        });
      }
    }
  }
  return levels;
}

/// Removes what `option`, at a higher level, goes before.
void override_with(const std::string& option, Level& lower) {
  lower.erase(option);
  if (option == "baseline") lower.erase("no-baseline");
  if (option == "no-baseline") lower.erase("baseline");
}

Level settings_in_force(Level shared, const Level& own, const Arguments& given,
                        const Command& command) {
  for (const auto& [key, settings] : own) {
    if (key != "no-baseline" || is_switched_on(settings.front())) override_with(key, shared);
  }
  for (const auto& [key, settings] : own) shared[key] = settings;
  for (const Option& option : command.options) {
    if (given.has(option.name)) override_with(option.name, shared);
  }
  for (const std::string& name : given.all("unset")) shared.erase(name);
  return shared;
}

fs::path path_from(const fs::path& folder, const std::string& text) {
  const char* home = std::getenv("HOME");
  return text.starts_with("~/") && home != nullptr ? home + text.substr(1)
                                                   : (folder / text).string();
}

std::vector<ConfiguredOption> configured_options(const Level& settings, const Command& command,
                                                 const fs::path& folder) {
  std::vector<ConfiguredOption> options;
  for (const Option& option : command.options) {
    if (!settings.contains(option.name)) continue;
    for (const Setting& setting : settings.at(option.name)) {
      if (option.use == Option::Use::flag) {
        if (is_switched_on(setting)) options.push_back({setting.place, option.name, ""});
        continue;
      }
      for (const std::string& value : values_in(setting)) {
        options.push_back({setting.place, option.name,
                           option.takes_path() ? path_from(folder, value).string() : value});
      }
    }
  }
  return options;
}

/// The targets keep their spelling, since baselines and the ids of findings go by it.
void start_targets_in(const fs::path& folder, std::vector<ConfiguredOption>& options) {
  const auto target = std::ranges::find_if(options, [](const ConfiguredOption& option) {
    return option.name == "target" &&
           at_place(option.place, [&] { return names_code(option.value); });
  });
  std::error_code ignored;
  if (target != options.end() && !folder.empty() && !fs::equivalent(folder, ".", ignored))
    options.push_back({target->place, "target-dir", folder.string()});
}

std::vector<std::string> words_of(const std::vector<ConfiguredOption>& options) {
  std::vector<std::string> words;
  for (const ConfiguredOption& option : options) {
    words.push_back("--" + option.name);
    if (option.value.starts_with('-')) {
      words.back() += "=" + option.value;
    } else if (!option.value.empty()) {
      words.push_back(option.value);
    }
  }
  return words;
}

/// `line` with `added` in place of the options that chose them.
std::vector<std::string> written_out(const std::vector<std::string>& line,
                                     const std::vector<std::string>& added) {
  const auto end_of_options = std::ranges::find(line, "--");
  std::vector<std::string> words;
  for (auto word = line.begin(); word != end_of_options; ++word) {
    const std::string name = word->substr(0, word->find('='));
    if (name != "--config" && name != "--unset") {
      words.push_back(*word);
    } else if (name == *word) {
      ++word;
    }
  }
  words.insert(words.end(), added.begin(), added.end());
  words.emplace_back("--no-config");
  words.insert(words.end(), end_of_options, line.end());
  return words;
}

void check_unset_names(const Arguments& given, const Command& command) {
  std::vector<std::string> known;
  known.reserve(command.options.size());
  for (const Option& option : command.options) known.push_back(option.name);
  for (const std::string& name : given.all("unset")) {
    if (!is_among(known, name)) throw InputError("--unset: " + unknown_name("option", name, known));
  }
}

}  // namespace

Configuration::Configuration(const Arguments& given, const Command& command,
                             const std::vector<Command>& commands)
    : arguments_(given) {
  if (!reads_configuration(command)) return;
  check_unset_names(given, command);
  const std::optional<fs::path> file = file_for(given);
  if (!file) return;
  auto levels = levels_of(read_sections(*file), commands);
  // A pipe is in no folder.
  const fs::path folder = fs::is_regular_file(*file) ? file->parent_path() : "";
  options_ = configured_options(
      settings_in_force(std::move(levels[""]), levels[command.name], given, command), command,
      folder);
  if (!given.has("config") && !is_working_directory_trusted()) {
    for (const ConfiguredOption& option : options_) {
      at_place(option.place, [&] {
        require_harmless(*find_option(command.options, option.name), option.value, *file);
      });
    }
  }
  if (!given.has("target-dir")) start_targets_in(folder, options_);

  const std::vector<std::string> added = words_of(options_);
  arguments_ = Arguments(written_out(given.command_line(), added), command.options, file->string());
  announcement_ = fmt::format("options from {}: {}", printable(file->string()),
                              added.empty() ? "none" : reports::shell_command(added));
}

std::string Configuration::locate(const std::string& message) const {
  const std::string subject = message.substr(0, message.find_first_of(": "));
  const ConfiguredOption* meant = nullptr;
  for (const ConfiguredOption& option : options_) {
    const bool is_quoted = message.find(in_quotes(option.value)) != std::string::npos;
    const bool is_unreadable = message.starts_with("cannot read " + in_quotes(option.value));
    if (is_unreadable || (subject == "--" + option.name && (meant == nullptr || is_quoted)))
      meant = &option;
  }
  return meant == nullptr ? message : meant->place + ": " + message;
}

}  // namespace poolcheck
