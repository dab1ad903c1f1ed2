#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

namespace poolcheck {

/// Both count from 1, and a column is a byte.
struct TextPosition {
  std::int64_t line = 1;
  std::int64_t column = 1;
};

struct LineRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

struct JsonComment {
  std::int64_t line = 0;
  std::string text;  ///< With its marks.
};

/// Cuts one value at a time out of JSON as people and programs write it, and turns it into strict
/// JSON for the parser: comments become blanks, and NaN and Infinity strings. It goes by brackets
/// and quotes alone, so it finds the end of a value that the parser will refuse, and applies the
/// limits before anything is built. Errors are InputErrors that start with "source:line:column".
class JsonScanner {
 public:
  static constexpr int kEnd = std::streambuf::traits_type::eof();

  enum class Mode {
    document,  ///< The text is one value. Its comments and the lines of its objects are kept.
    records,   ///< Objects follow one another, and none holds an array of objects.
  };

  enum class Stop {
    complete,
    first_line,  ///< Only of a record. `scan` goes on from here.
    cut_short,   ///< By the end of the text or the start of the next record.
  };

  JsonScanner(std::streambuf& text, std::string source, std::int64_t most_bytes)
      : input_(text), source_(std::move(source)), most_bytes_(most_bytes) {}

  void set_mode(Mode mode) { mode_ = mode; }
  /// The next character that is not blank or in a comment.
  int peek_past_blanks();
  int take();
  /// Of the next character.
  TextPosition position() const { return position_; }

  void start_value();
  /// Reads on in the value, and never past its end.
  Stop scan();
  const std::string& text() const { return text_; }
  /// Gives back the memory of a long one.
  void drop_text();
  /// Where text()[offset] came from.
  TextPosition position_of(std::size_t offset) const;
  /// After an error: drops the rest of the line, and lines that look like more of the same record.
  void skip_to_next_record();

  /// Whether an error has left no way to find the next record.
  bool has_given_up() const { return has_given_up_; }
  const std::string& source() const { return source_; }
  const std::vector<JsonComment>& comments() const { return comments_; }
  /// In the order in which they open.
  const std::vector<LineRange>& objects() const { return objects_; }

  [[noreturn]] void fail(TextPosition where, const std::string& cause) const;

 private:
  struct Bracket {
    bool is_object;
    std::size_t object_number;
    std::int64_t commas;
  };

  /// A place in `text_` at which another record starts if this one turns out to be cut short.
  struct Fork {
    std::size_t offset;
    TextPosition position;
  };

  int peek();
  void copy();
  void check_is_text(int letter);
  void check_length(std::size_t token_start);
  bool starts_record();
  void open_bracket();
  void close_bracket();
  void count_comma();
  void scan_string();
  void scan_word();
  void respell_word(std::size_t start);
  void scan_comment(bool is_in_value);
  void go_back_to_fork();
  Stop cut_short();
  [[noreturn]] void give_up(const std::string& cause);

  std::streambuf& input_;
  std::string source_;
  std::int64_t most_bytes_;
  Mode mode_ = Mode::document;
  std::string put_back_;  ///< In reverse.
  TextPosition position_;
  std::int64_t last_token_line_ = 0;
  bool has_given_up_ = false;

  TextPosition start_;
  std::string text_;
  std::vector<std::size_t> insertions_;  ///< Offsets in `text_`, each after two added characters.
  std::vector<Bracket> brackets_;
  std::optional<Fork> fork_;

  std::vector<JsonComment> comments_;
  std::vector<LineRange> objects_;
};

}  // namespace poolcheck
