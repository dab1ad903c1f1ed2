#include "poolcheck/core/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace poolcheck {
namespace {

constexpr std::size_t kLongestQuote = 200;
constexpr std::size_t kLongestListing = 20;

/// Edits that turn `from` into `to`, where swapping two neighbours counts as one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> previous(to.size() + 1);
  std::vector<std::size_t> current(to.size() + 1);
  std::iota(current.begin(), current.end(), std::size_t{0});
  for (std::size_t i = 1; i <= from.size(); ++i) {
    std::swap(older, previous);
    std::swap(previous, current);
    current[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replace = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      current[j] = std::min({replace, previous[j] + 1, current[j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
  }
  return current.back();
}

/// Fewest edits beyond those that the difference in length forces, so that an abbreviation or a
/// long form is near; the plain distance breaks ties.
std::pair<std::size_t, std::size_t> remoteness(const std::string& given, const std::string& known) {
  const std::size_t distance = edit_distance(given, known);
  const std::size_t forced =
      std::max(given.size(), known.size()) - std::min(given.size(), known.size());
  return {(2 * distance) - forced, distance};
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string printable(std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string safe;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7f) {
      safe += {'\\', 'x', kHexDigits[code / 16], kHexDigits[code % 16]};
    } else {
      safe += letter;
    }
  }
  return safe;
}

std::string in_quotes(std::string_view text) {
  std::string quote = "'";
  quote += printable(text.substr(0, kLongestQuote));
  return quote + (text.size() > kLongestQuote ? "...'" : "'");
}

std::optional<std::string> likely_misspelling_of(std::string_view given,
                                                 const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& name) { return edit_distance(given, name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > 2) return std::nullopt;
  return *nearest;
}

std::string unknown_name(std::string_view what, std::string_view given,
                         const std::vector<std::string>& known) {
  std::string message = "unknown " + std::string(what) + " " + in_quotes(given);
  if (known.empty()) return message + "; there are none";
  const std::string typed = lower_case(given.substr(0, kLongestQuote));
  const auto nearest = std::ranges::min_element(
      known, {}, [&](const std::string& name) { return remoteness(typed, lower_case(name)); });
  message += "; did you mean " + in_quotes(*nearest) + "?";
  if (known.size() == 1 || known.size() > kLongestListing) return message;
  for (const std::string& name : known) {
    message += &name == &known.front() ? " Known: " : ", ";
    message += name;
  }
  return message;
}

}  // namespace poolcheck
