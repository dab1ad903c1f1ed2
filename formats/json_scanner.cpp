#include "poolcheck/formats/json_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/json.hpp"
#include "poolcheck/formats/limits.hpp"

namespace poolcheck {
namespace {

constexpr std::string_view kJsonBlanks = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

bool is_blank(int letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

bool ends_word(int letter) {
  static constexpr auto kEndsWord = [] {
    std::array<bool, 256> ends{true};
    for (const char mark : std::string_view(" \t\r\n\",:[]{}/#"))
      ends[static_cast<unsigned char>(mark)] = true;
    return ends;
  }();
  return letter == JsonScanner::kEnd || kEndsWord[letter];
}

}  // namespace

inline int JsonScanner::peek() {
  return put_back_.empty() ? input_.sgetc() : static_cast<unsigned char>(put_back_.back());
}

int JsonScanner::take() {
  int letter = kEnd;
  if (put_back_.empty()) {
    letter = input_.sbumpc();
  } else {
    letter = peek();
    put_back_.pop_back();
  }
  ++position_.column;
  if (letter == '\n') position_ = {position_.line + 1, 1};
  return letter;
}

inline void JsonScanner::copy() { text_ += static_cast<char>(take()); }

int JsonScanner::peek_past_blanks() {
  while (true) {
    const int letter = peek();
    if (is_blank(letter)) {
      take();
    } else if (letter == '/' || letter == '#') {
      scan_comment(/*is_in_value=*/false);
    } else if (static_cast<char>(letter) == kByteOrderMark.front()) {
      // Anywhere between values, since files that start with one get concatenated.
      const TextPosition start = position_;
      for (const char mark : kByteOrderMark) {
        if (static_cast<char>(peek()) != mark) fail(start, "malformed JSON: expected a value");
        take();
      }
      position_ = start;
    } else {
      check_is_text(letter);
      return letter;
    }
  }
}

void JsonScanner::check_is_text(int letter) {
  if (letter != 0 && letter != 0xfe && letter != 0xff) return;
  const std::string cause = letter == 0
                                ? "a zero byte: this is not text, or is UTF-16 and not UTF-8"
                                : "the text looks like UTF-16; save it as UTF-8";
  if (position_.line == 1) give_up(cause);
  const TextPosition where = position_;
  take();
  fail(where, cause);
}

void JsonScanner::start_value() {
  start_ = position_;
  text_.clear();
  insertions_.clear();
  brackets_.clear();
}

JsonScanner::Stop JsonScanner::scan() {
  do {
    const int letter = peek();
    const std::size_t start = text_.size();
    if (letter == kEnd || (letter == '{' && starts_record())) return cut_short();
    switch (letter) {
      case '{':
      case '[': open_bracket(); break;
      case '}':
      case ']': close_bracket(); break;
      case ',': count_comma(); break;
      case '"': scan_string(); break;
      case '/':
      case '#': scan_comment(/*is_in_value=*/true); break;
      case ':':
      case ' ':
      case '\t':
      case '\r':
      case '\n': copy(); break;
      default: scan_word();
    }
    check_length(start);
    if (!is_blank(text_.back())) last_token_line_ = position_.line;
    if (letter == '\n' && mode_ == Mode::records && position_.line == start_.line + 1)
      return Stop::first_line;
  } while (!brackets_.empty());
  fork_.reset();
  return Stop::complete;
}

inline void JsonScanner::check_length(std::size_t token_start) {
  if (std::ssize(text_) > most_bytes_)
    give_up("the JSON value is past " + byte_limit_text(most_bytes_));
  if (std::cmp_greater(text_.size() - token_start, kMostTokenBytes))
    give_up("a string, number or comment is past " + byte_limit_text(kMostTokenBytes));
}

/// At an opening brace.
bool JsonScanner::starts_record() {
  if (mode_ != Mode::records || brackets_.empty() || last_token_line_ == position_.line)
    return false;
  if (text_[text_.find_last_not_of(kJsonBlanks)] != ':') return true;
  if (!fork_) fork_ = {text_.size(), position_};
  return false;
}

void JsonScanner::go_back_to_fork() {
  put_back_.append(text_.rbegin(), text_.rend() - static_cast<std::ptrdiff_t>(fork_->offset));
  text_.resize(fork_->offset);
  position_ = fork_->position;
  fork_.reset();
}

JsonScanner::Stop JsonScanner::cut_short() {
  if (fork_) go_back_to_fork();
  text_.resize(text_.find_last_not_of(kJsonBlanks) + 1);
  return Stop::cut_short;
}

void JsonScanner::open_bracket() {
  if (brackets_.size() == kDeepestNesting)
    fail(position_, fmt::format("JSON is nested more than {} levels deep", kDeepestNesting));
  const bool is_object = peek() == '{';
  brackets_.push_back({is_object, objects_.size(), 0});
  if (is_object && mode_ == Mode::document) objects_.push_back({position_.line, position_.line});
  copy();
}

void JsonScanner::close_bracket() {
  copy();
  if (brackets_.empty()) return;
  if (brackets_.back().is_object && mode_ == Mode::document)
    objects_[brackets_.back().object_number].last = position_.line;
  brackets_.pop_back();
}

void JsonScanner::count_comma() {
  copy();
  if (brackets_.empty()) return;
  Bracket& bracket = brackets_.back();
  ++bracket.commas;
  if (bracket.is_object && bracket.commas == kMostKeys)
    fail(position_, fmt::format("an object is past the limit of {} keys", kMostKeys));
  if (bracket.commas == kMostTensorElements)
    give_up(fmt::format("an array is past the limit of {} elements", kMostTensorElements));
}

void JsonScanner::scan_string() {
  const TextPosition opening = position_;
  const std::size_t start = text_.size();
  copy();
  for (bool is_escaped = false; peek() != '"' || is_escaped;) {
    const int letter = peek();
    if (letter == kEnd || letter == '\n')
      fail(opening, "malformed JSON: a string is not closed on its line");
    if (letter == 0) check_is_text(letter);
    is_escaped = letter == '\\' && !is_escaped;
    copy();
    check_length(start);
  }
  copy();
}

void JsonScanner::scan_word() {
  const std::size_t start = text_.size();
  check_is_text(peek());
  do {
    copy();
    check_length(start);
  } while (!ends_word(peek()));
  respell_word(start);
}

/// What Python and C's printf write, and JSON lacks or would lose.
void JsonScanner::respell_word(std::size_t start) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kWords{
      {{"-0", "-0.0"}, {"True", "true"}, {"False", "false"}, {"None", "null"}}};
  const std::string_view word = std::string_view(text_).substr(start);
  if (word.back() <= '9' && word != "-0") return;
  const std::size_t end = text_.size();
  if (non_finite_name(word)) {
    text_.insert(start, 1, '"');
    text_ += '"';
  } else if (const auto* known =
                 std::ranges::find(kWords, word, &decltype(kWords)::value_type::first);
             known != kWords.end()) {
    text_.replace(start, word.size(), known->second);
  }
  if (text_.size() > end) insertions_.push_back(text_.size());
}

void JsonScanner::scan_comment(bool is_in_value) {
  const TextPosition opening = position_;
  std::string comment(1, static_cast<char>(take()));
  const bool is_block = comment == "/" && peek() == '*';
  if (comment == "/" && !is_block && peek() != '/')
    fail(opening, "malformed JSON: a comment starts with //, /* or #");
  while (is_block ? comment.size() < 4 || !comment.ends_with("*/")
                  : peek() != kEnd && peek() != '\n' && peek() != '\r') {
    if (peek() == kEnd) fail(opening, "malformed JSON: the comment is not closed");
    if (std::ssize(comment) == kMostTokenBytes)
      give_up("a comment is past " + byte_limit_text(kMostTokenBytes));
    comment += static_cast<char>(take());
  }
  if (is_in_value) {
    for (const char letter : comment) text_ += letter == '\n' ? '\n' : ' ';
  }
  if (mode_ == Mode::document) comments_.push_back({opening.line, std::move(comment)});
}

void JsonScanner::drop_text() {
  constexpr std::size_t kLongestKept = 1 << 20;
  text_.clear();
  if (text_.capacity() > kLongestKept) text_.shrink_to_fit();
}

TextPosition JsonScanner::position_of(std::size_t offset) const {
  const std::string_view before = std::string_view(text_).substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::int64_t inserted = std::ranges::count_if(
      insertions_, [&](std::size_t end) { return end > line_start && end <= before.size(); });
  return {start_.line + std::ranges::count(before, '\n'),
          (line_start == 0 ? start_.column : 1) + std::ssize(before.substr(line_start)) -
              (2 * inserted)};
}

void JsonScanner::skip_to_next_record() {
  if (fork_) return go_back_to_fork();
  // Whatever else starts at the margin is taken for a record too, and gets its own error.
  constexpr std::string_view kContinuations = " \t\r\n\"}],";
  bool is_line_blank = position_.column == 1;
  for (std::int64_t skipped = 0; peek() != kEnd; ++skipped) {
    const char letter = static_cast<char>(peek());
    const bool is_at_margin = position_.column == 1;
    if ((is_line_blank && letter == '{') ||
        (is_at_margin && kContinuations.find(letter) == std::string_view::npos))
      return;
    if (skipped == most_bytes_) give_up("no case starts within " + byte_limit_text(most_bytes_));
    is_line_blank = letter == '\n' || (is_line_blank && is_blank(letter));
    take();
  }
}

void JsonScanner::fail(TextPosition where, const std::string& cause) const {
  throw InputError(fmt::format("{}:{}:{}: {}", source_, where.line, where.column, cause));
}

void JsonScanner::give_up(const std::string& cause) {
  has_given_up_ = true;
  fail(position_, cause + (mode_ == Mode::records ? "; the rest is not read" : ""));
}

}  // namespace poolcheck
