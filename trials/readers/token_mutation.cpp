#include "poolcheck/trials/readers/token_mutation.hpp"

#include <array>
#include <random>
#include <string_view>
#include <vector>

namespace poolcheck::trials {
namespace {

constexpr std::string_view kPunctuation = " \t\r\n\",:[]{}<>=";
constexpr std::string_view kExtremes =
    "0 1 2 3 -1 -2 0.5 64 255 65536 2147483647 -2147483648 4294967296 1125899906842624 "
    "9223372036854775807 -9223372036854775808 18446744073709551615 1e300 null true false";

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t start = text.find_first_not_of(kPunctuation); start != std::string_view::npos;
       start = text.find_first_not_of(kPunctuation, start + tokens.back().size()))
    tokens.push_back(text.substr(start, text.find_first_of(kPunctuation, start) - start));
  return tokens;
}

}  // namespace

void mutate_token(std::string& text, std::uint32_t seed) {
  static const std::vector<std::string_view> kExtremeTokens = tokens_of(kExtremes);
  const std::vector<std::string_view> tokens = tokens_of(text);
  if (tokens.empty()) return;
  std::mt19937 random(seed);
  const auto any_of = [&](const std::vector<std::string_view>& all) {
    return all[random() % all.size()];
  };
  const std::string_view old = any_of(tokens);
  const bool is_number = old.find_first_not_of("-.0123456789") == std::string_view::npos;
  const std::string other(any_of(is_number || random() % 4 == 0 ? kExtremeTokens : tokens));
  const std::array<std::string, 4> changes{other, other, other, std::string(old) + "," + other};
  text.replace(old.data() - text.data(), old.size(), changes[random() % changes.size()]);
}

}  // namespace poolcheck::trials
