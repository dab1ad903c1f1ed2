#include "poolcheck/reports/reproducers/literals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::int64_t kMostListedElements = 4096;
constexpr std::size_t kMostSparseElements = 1024;

bool is_plain_ascii(char letter) { return letter >= ' ' && letter <= '~'; }

/// `escape` spells a byte that cannot stand for itself.
std::string string_literal(std::string_view text, char quote, bool keeps_unicode,
                           std::string (*escape)(unsigned char)) {
  std::string literal(1, quote);
  while (!text.empty()) {
    const char first = text.front();
    const std::size_t length = keeps_unicode || is_plain_ascii(first) ? visible_length(text) : 0;
    // Two question marks start a trigraph.
    if (first == quote || first == '\\' ||
        (!keeps_unicode && first == '?' && literal.back() == '?'))
      literal += '\\';
    if (first == '\n') {
      literal += "\\n";
    } else {
      literal += length > 0 ? std::string(text.substr(0, length)) : escape(first);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return literal + quote;
}

}  // namespace

bool is_alphanumeric(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

std::string python_string(std::string_view text) {
  const char quote = text.find('"') == std::string_view::npos ? '"' : '\'';
  return string_literal(text, quote, true, [](unsigned char byte) {
    return byte < 0x80 ? fmt::format("\\x{:02x}", byte) : fmt::format("\\udc{:02x}", byte);
  });
}

std::string python_bytes(std::string_view bytes) {
  std::string literal = "b\"";
  for (const unsigned char byte : bytes) literal += fmt::format("\\x{:02x}", byte);
  return literal + '"';
}

std::string cpp_string(std::string_view bytes) {
  // Octal, as a hexadecimal escape would run on into the next letter.
  return string_literal(bytes, '"', false,
                        [](unsigned char byte) { return fmt::format("\\{:03o}", byte); });
}

std::string cpp_integer(std::int64_t value) {
  return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
}

std::string real_literal(double value) {
  const std::string text = fmt::to_string(value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string comment(std::string_view marker, std::string_view text) {
  const std::string shown = visible_line(text);
  std::string_view rest = shown;
  const std::size_t room = kLineWidth - marker.size() - 1;
  std::string lines;
  do {
    std::size_t end = rest.size() <= room ? rest.size() : rest.rfind(' ', room);
    if (end == std::string_view::npos) end = std::min(rest.find(' '), rest.size());
    std::string line = fmt::format("{} {}", marker, rest.substr(0, end));
    line.erase(line.find_last_not_of(' ') + 1);
    // In C++ either would join the next line to the comment.
    if (line.ends_with('\\') || line.ends_with("?\?/")) line += '.';
    lines += line + '\n';
    rest.remove_prefix(std::min(end + 1, rest.size()));
  } while (!rest.empty());
  return lines;
}

std::string bracketed(std::string_view open, const std::vector<std::string>& items,
                      std::string_view close, std::string_view indent) {
  constexpr std::size_t kLongestOneLiner = 48;
  std::string text = joined(items);
  if (text.size() > kLongestOneLiner) {
    text.clear();
    std::size_t used = kLineWidth;
    for (const std::string& item : items) {
      const bool fits = used + item.size() + 2 <= kLineWidth;
      text += fits ? " " : "\n" + std::string(indent);
      used = (fits ? used + 1 : indent.size()) + item.size() + 1;
      text += item + ',';
    }
    text += '\n';
  }
  return fmt::format("{}{}{}", open, text, close);
}

std::string comma_separated(const std::vector<std::int64_t>& numbers) {
  return fmt::to_string(fmt::join(numbers, ", "));
}

InputForm input_form(const Tensor& input) {
  constexpr std::int64_t kAlwaysListed = 64;
  if (input.size() <= kAlwaysListed) return InputForm::listed;
  const std::size_t non_zeros = non_zero_positions(input).size();
  if (non_zeros <= kMostSparseElements && 4 * static_cast<std::int64_t>(non_zeros) < input.size())
    return InputForm::sparse;
  return input.size() <= kMostListedElements ? InputForm::listed : InputForm::file;
}

std::vector<std::int64_t> non_zero_positions(const Tensor& input) {
  const std::span<const std::byte> bytes = input.bytes();
  const std::size_t width = traits(input.type()).bytes;
  const std::string_view all(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::vector<std::int64_t> positions;
  for (std::size_t at = all.find_first_not_of('\0');
       at != std::string_view::npos && positions.size() <= kMostSparseElements;
       at = all.find_first_not_of('\0', ((at / width) + 1) * width))
    positions.push_back(static_cast<std::int64_t>(at / width));
  return positions;
}

std::string bytes_of(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size()};
}

}  // namespace poolcheck::reports
