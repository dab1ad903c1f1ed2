#pragma once

#include <cstdint>
#include <istream>
#include <streambuf>
#include <string>

#include "poolcheck/formats/json.hpp"

namespace poolcheck {

/// Reads JSON values one at a time, never past the end of the current one, so that it works on a
/// pipe whose writer waits for an answer. Errors are InputErrors that start with "source:line".
class JsonStream {
 public:
  JsonStream(std::istream& stream, std::string source);

  /// Reads the next value into `value`, or returns false at the end. Values follow one another,
  /// and an array at the top level stands for its elements.
  bool next(Json& value);

  /// The value of a text that holds exactly one.
  Json only_value();

  /// "source:line" of the start of the value last read.
  std::string place() const;

 private:
  /// Passes characters through and counts them.
  class Cursor : public std::streambuf {
   public:
    explicit Cursor(std::streambuf& source) : source_(source) {}
    /// Of the character last read.
    std::int64_t line() const { return line_; }
    std::int64_t column() const { return column_; }
    std::int64_t next_line() const { return after_newline_ ? line_ + 1 : line_; }

   private:
    int_type underflow() override { return source_.sgetc(); }
    int_type uflow() override;

    std::streambuf& source_;
    std::int64_t line_ = 1;
    std::int64_t column_ = 0;
    bool after_newline_ = false;
  };

  int peek_past_blanks();
  void parse(Json& value);
  [[noreturn]] void fail(const std::string& cause) const;

  Cursor cursor_;
  std::string source_;
  std::int64_t value_line_ = 1;
  bool in_array_ = false;
  bool after_element_ = false;
};

}  // namespace poolcheck
