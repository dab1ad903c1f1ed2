#include "poolcheck/cli/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cmath>
#include <sstream>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

namespace po = boost::program_options;

po::options_description description_of(const std::vector<Option>& options) {
  constexpr unsigned kLineLength = 100;
  po::options_description description("Options", kLineLength);
  for (const Option& option : options) {
    if (option.use == Option::Use::flag) {
      description.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      description.add_options()(option.name.c_str(),
                                po::value<std::string>()->value_name(option.value_name),
                                option.help.c_str());
    }
  }
  description.add_options()("help,h", "Show this help.");
  return description;
}

std::vector<po::option> parse(const std::vector<std::string>& words,
                              const std::vector<Option>& options) {
  // An abbreviation that works today would break when a later release adds an option.
  constexpr int kStyle =
      po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const po::options_description description = description_of(options);
  try {
    return po::command_line_parser(words).options(description).style(kStyle).run().options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known{"--help"};
    for (const Option& option : options) known.push_back("--" + option.name);
    const std::string given = error.get_option_name();
    throw InputError(unknown_name("option", given.substr(0, given.find('=')), known));
  } catch (const po::error& error) {
    throw InputError(printable(error.what()));
  }
}

}  // namespace

const Option* find_option(const std::vector<Option>& options, const std::string& name) {
  const auto option = std::ranges::find(options, name, &Option::name);
  return option == options.end() ? nullptr : &*option;
}

Arguments::Arguments(std::vector<std::string> words, const std::vector<Option>& options,
                     std::string configuration_file)
    : words_(std::move(words)), configuration_file_(std::move(configuration_file)) {
  for (const po::option& given : parse({words_.begin() + 2, words_.end()}, options)) {
    const std::string value = given.value.empty() ? "" : given.value.front();
    if (given.string_key.empty()) {
      operands_.push_back(value);
      continue;
    }
    if (value.starts_with("--") && given.original_tokens.size() > 1) {
      throw InputError(
          fmt::format("--{} needs a value, but {} follows it", given.string_key, in_quotes(value)));
    }
    const Option* option = find_option(options, given.string_key);
    if (option != nullptr && option->use == Option::Use::once && has(option->name)) {
      throw InputError(fmt::format("--{} is given more than once", option->name));
    }
    values_[given.string_key].push_back(value);
  }
}

std::vector<std::string> Arguments::all(const std::string& option) const {
  return has(option) ? values_.at(option) : std::vector<std::string>();
}

std::optional<std::string> Arguments::text(const std::string& option) const {
  return has(option) ? std::optional(values_.at(option).front()) : std::nullopt;
}

std::optional<std::uint64_t> Arguments::number(const std::string& option, std::uint64_t least,
                                               std::uint64_t most) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  const auto value = parse_whole<std::uint64_t>(*given);
  if (!value || *value < least || *value > most) {
    throw InputError(fmt::format("--{} takes a whole number from {} to {}, not {}", option, least,
                                 most, in_quotes(*given)));
  }
  return value;
}

std::optional<double> Arguments::positive_real(const std::string& option) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  const auto value = parse_whole<double>(*given);
  if (!value || !std::isfinite(*value) || *value <= 0) {
    throw InputError(fmt::format("--{} takes a number above 0, not {}", option, in_quotes(*given)));
  }
  return value;
}

std::optional<double> Arguments::duration(const std::string& option) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  static const std::map<std::string, double> kUnits{
      {"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  constexpr std::string_view kDigits = "0123456789.";
  double seconds = 0;
  for (std::string_view rest = *given; !rest.empty();) {
    const std::string_view number = rest.substr(0, rest.find_first_not_of(kDigits));
    rest.remove_prefix(number.size());
    const std::string_view unit = rest.substr(0, rest.find_first_of(kDigits));
    rest.remove_prefix(unit.size());
    // Without a unit, the 30 of "1h30" could be minutes or seconds.
    const auto scale =
        unit.empty() && number != *given ? kUnits.end() : kUnits.find(lower_case(unit));
    seconds +=
        parse_whole<double>(number).value_or(NAN) * (scale == kUnits.end() ? NAN : scale->second);
  }
  if (!std::isfinite(seconds) || seconds <= 0) {
    throw InputError(fmt::format("--{} takes a time such as 90s, 10m or 1h30m, not {}", option,
                                 in_quotes(*given)));
  }
  return seconds;
}

std::string describe_options(const std::vector<Option>& options) {
  std::ostringstream text;
  text << description_of(options);
  return text.str();
}

}  // namespace poolcheck
