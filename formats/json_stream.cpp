#include "poolcheck/formats/json_stream.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

constexpr std::size_t kLongestCause = 300;

/// Builds a value from the parser's events. Unlike the library's own builder it refuses a repeated
/// key, which would silently replace the first.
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
  bool start_object(std::size_t /*size*/) {
    // An object that grows copies its members, long tensors and all.
    constexpr std::size_t kUsualKeys = 8;
    open(Json::object());
    open_.back()->get_ref<Json::object_t&>().reserve(kUsualKeys);
    return true;
  }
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

/// Lets the parser read a text in place, and tells how far it has come.
class TextBuffer : public std::streambuf {
 public:
  explicit TextBuffer(const std::string& text) {
    char* const start = const_cast<char*>(text.data());
    setg(start, start, start + text.size());
  }
  std::size_t last_offset() const { return gptr() == eback() ? 0 : gptr() - eback() - 1; }
};

struct Mistake {
  std::string cause;
  std::size_t offset;
  bool is_at_end;
};

std::optional<Mistake> build(const std::string& text, Json& value) {
  TextBuffer buffer(text);
  std::istream stream(&buffer);
  Builder builder(value);
  if (Json::sax_parse(stream, &builder)) return std::nullopt;
  return Mistake{builder.error(), buffer.last_offset(), stream.eof()};
}

void pair_objects(const Json& value, const std::vector<LineRange>& objects,
                  std::map<const Json*, LineRange>& lines) {
  if (value.is_object()) lines.emplace(&value, objects.at(lines.size()));
  if (!value.is_structured()) return;
  for (const Json& inner : value) pair_objects(inner, objects, lines);
}

}  // namespace

JsonStream::JsonStream(std::istream& stream, std::string source, std::int64_t most_bytes)
    : scanner_(*stream.rdbuf(), std::move(source), most_bytes) {}

bool JsonStream::next(Json& value) {
  has_reached_value_ = false;
  if (scanner_.has_given_up()) return false;
  scanner_.set_mode(JsonScanner::Mode::records);
  // Only now, as the writer may have been waiting to hear of the error.
  if (is_astray_) {
    passed_ = Passed::mistake;
    scanner_.skip_to_next_record();
  }
  if (!find_value()) return false;
  has_reached_value_ = true;
  passed_ = Passed::mistake;
  parse(value);
  passed_ = Passed::value;
  return true;
}

bool JsonStream::find_value() {
  while (true) {
    is_astray_ = true;
    const int letter = scanner_.peek_past_blanks();
    is_astray_ = false;
    const TextPosition here = scanner_.position();
    const Passed last = passed_;
    if (letter == JsonScanner::kEnd) {
      if (!std::exchange(in_array_, false)) return false;
      if (last != Passed::mistake) scanner_.fail(here, "the array is not closed");
      // Reading goes on at the next line, so a mistake takes the rest of a one-line array with it.
      if (array_line_ == value_start_.line && here.line <= array_line_ + 1)
        scanner_.fail(value_start_, "any cases after this one are not read");
      return false;
    }
    if (letter == ',') {
      scanner_.take();
      passed_ = Passed::comma;
      if (!in_array_) scanner_.fail(here, "malformed JSON: a comma outside an array");
      if (last == Passed::bracket || last == Passed::comma)
        scanner_.fail(here, "malformed JSON: expected a value before ','");
    } else if (letter == (in_array_ ? ']' : '[')) {
      scanner_.take();
      passed_ = Passed::bracket;
      in_array_ = !in_array_;
      array_line_ = here.line;
      if (!in_array_ && last == Passed::comma)
        scanner_.fail(here, "malformed JSON: expected a value between ',' and ']'");
    } else if (in_array_ && last == Passed::value) {
      passed_ = Passed::mistake;
      is_astray_ = letter != '{';
      scanner_.fail(here, "malformed JSON: expected ',' or ']'");
    } else if (letter != '{' && here.line == value_end_line_ &&
               (!in_array_ || last == Passed::mistake)) {
      is_astray_ = true;
      scanner_.fail(here, "more text follows the JSON value");
    } else {
      return true;
    }
  }
}

Json JsonStream::only_value() {
  Json value;
  if (scanner_.peek_past_blanks() == JsonScanner::kEnd)
    scanner_.fail(scanner_.position(), "it is empty, and should hold a JSON value");
  parse(value);
  if (scanner_.peek_past_blanks() != JsonScanner::kEnd)
    scanner_.fail(scanner_.position(), "more text follows the JSON value");
  return value;
}

std::map<const Json*, LineRange> JsonStream::lines_of_objects(const Json& root) const {
  std::map<const Json*, LineRange> lines;
  pair_objects(root, scanner_.objects(), lines);
  return lines;
}

std::string JsonStream::place() const {
  const std::string line = fmt::format("{}:{}", scanner_.source(), value_start_.line);
  return shares_line_ ? fmt::format("{}:{}", line, value_start_.column) : line;
}

void JsonStream::parse(Json& value) {
  shares_line_ = values_++ > 0 && scanner_.position().line == value_start_.line;
  value_start_ = scanner_.position();
  is_astray_ = true;
  scanner_.start_value();
  std::optional<Mistake> mistake;
  JsonScanner::Stop stop{};
  // A first line that is wrong already does not wait for a second.
  do {
    stop = scanner_.scan();
    mistake = build(scanner_.text(), value);
  } while (stop == JsonScanner::Stop::first_line && mistake && mistake->is_at_end);
  is_astray_ = stop == JsonScanner::Stop::first_line;
  value_end_line_ = stop == JsonScanner::Stop::complete ? scanner_.position().line : 0;
  if (!mistake) return scanner_.drop_text();
  const TextPosition where = scanner_.position_of(mistake->offset);
  if (where.line > value_start_.line)
    mistake->cause += fmt::format(" (in the value that starts on line {})", value_start_.line);
  scanner_.fail(where, mistake->cause);
}

}  // namespace poolcheck
