#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace poolcheck {

struct Option {
  enum class Use { flag, once, repeated };
  std::string name;  ///< Without the dashes.
  Use use = Use::flag;
  std::string value_name;
  std::string help;

  bool takes_path() const { return value_name == "FILE" || value_name == "DIR"; }
};

/// Null if there is none.
const Option* find_option(const std::vector<Option>& options, const std::string& name);

/// The arguments of one command. Whatever is wrong with them is an InputError.
class Arguments {
 public:
  /// `words` is the whole command line, and `options` those that the command in words[1] takes.
  Arguments(std::vector<std::string> words, const std::vector<Option>& options,
            std::string configuration_file = "");

  const std::vector<std::string>& command_line() const { return words_; }
  const std::vector<std::string>& operands() const { return operands_; }
  /// Where some of the words came from. Empty if the user typed them all.
  const std::string& configuration_file() const { return configuration_file_; }

  bool has(const std::string& option) const { return values_.contains(option); }
  std::vector<std::string> all(const std::string& option) const;
  std::optional<std::string> text(const std::string& option) const;
  std::optional<std::uint64_t> number(const std::string& option, std::uint64_t least,
                                      std::uint64_t most) const;
  std::optional<double> positive_real(const std::string& option) const;
  /// In seconds, from "90", "90s", "10m", "1h30m" or "2d".
  std::optional<double> duration(const std::string& option) const;

 private:
  std::vector<std::string> words_;
  std::string configuration_file_;
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>> values_;
};

/// The table of options for --help.
std::string describe_options(const std::vector<Option>& options);

}  // namespace poolcheck
