#include "poolcheck/formats/json_stream.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

constexpr int kEnd = std::streambuf::traits_type::eof();
constexpr std::size_t kDeepestNesting = 64;
constexpr std::size_t kLongestCause = 300;

/// Builds a value from the parser's events. Unlike the library's own builder it refuses a repeated
/// key, which would silently replace the first, and bounds the depth.
class Builder {
 public:
  explicit Builder(Json& root) : root_(root) {}
  const std::string& error() const { return error_; }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    if (open_.back()->contains(name)) return stop("the key " + in_quotes(name) + " is repeated");
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) {
    // Drop the library's prefix, whose line numbers count from the start of this value.
    const std::string_view text = error.what();
    const std::size_t dash = text.find(" - ");
    const std::size_t start = dash == std::string_view::npos ? text.find("] ") + 2 : dash + 3;
    return stop("malformed JSON: " + printable(text.substr(start, kLongestCause)));
  }

 private:
  Json& place(Json value) {
    if (open_.empty()) return root_ = std::move(value);
    Json& parent = *open_.back();
    return parent.is_array() ? parent.emplace_back(std::move(value))
                             : parent[key_] = std::move(value);
  }

  bool add(Json value) {
    place(std::move(value));
    return true;
  }

  bool open(Json container) {
    if (open_.size() == kDeepestNesting) {
      return stop(fmt::format("JSON is nested more than {} levels deep", kDeepestNesting));
    }
    open_.push_back(&place(std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  bool stop(std::string why) {
    error_ = std::move(why);
    return false;
  }

  Json& root_;
  std::vector<Json*> open_;
  std::string key_;
  std::string error_;
};

}  // namespace

JsonStream::Cursor::int_type JsonStream::Cursor::uflow() {
  const int_type letter = source_.sbumpc();
  if (letter == kEnd) return letter;
  if (after_newline_) {
    ++line_;
    column_ = 0;
  }
  ++column_;
  after_newline_ = letter == '\n';
  return letter;
}

JsonStream::JsonStream(std::istream& stream, std::string source)
    : cursor_(*stream.rdbuf()), source_(std::move(source)) {}

bool JsonStream::next(Json& value) {
  for (int letter = peek_past_blanks();; letter = peek_past_blanks()) {
    if (letter == kEnd) {
      if (in_array_) fail("the array is not closed");
      return false;
    }
    if (letter != (in_array_ ? ']' : '[')) break;
    cursor_.sbumpc();
    in_array_ = !in_array_;
    after_element_ = false;
  }
  if (after_element_ && cursor_.sbumpc() != ',') fail("malformed JSON: expected ',' or ']'");
  parse(value);
  after_element_ = in_array_;
  return true;
}

Json JsonStream::only_value() {
  Json value;
  parse(value);
  if (peek_past_blanks() != kEnd) {
    cursor_.sbumpc();
    fail("more text follows the JSON value");
  }
  return value;
}

std::string JsonStream::place() const { return fmt::format("{}:{}", source_, value_line_); }

int JsonStream::peek_past_blanks() {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  while (true) {
    const int letter = cursor_.sgetc();
    if (letter == 0xff || letter == 0xfe) fail("the text looks like UTF-16; save it as UTF-8");
    if (letter == 0xef) {
      // Anywhere between values, since files that start with one get concatenated.
      for (const char mark : kByteOrderMark) {
        if (static_cast<char>(cursor_.sbumpc()) != mark) fail("malformed JSON: expected a value");
      }
    } else if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n') {
      cursor_.sbumpc();
    } else {
      return letter;
    }
  }
}

void JsonStream::parse(Json& value) {
  peek_past_blanks();
  value_line_ = cursor_.next_line();
  std::istream stream(&cursor_);
  Builder builder(value);
  if (!Json::sax_parse(stream, &builder, Json::input_format_t::json, /*strict=*/false)) {
    const bool began_earlier = value_line_ < cursor_.line();
    fail(builder.error() +
         (began_earlier ? fmt::format(" (in the value that starts on line {})", value_line_) : ""));
  }
}

void JsonStream::fail(const std::string& cause) const {
  throw InputError(fmt::format("{}:{}:{}: {}", source_, cursor_.line(), cursor_.column(), cause));
}

}  // namespace poolcheck
