#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <string>
#include <vector>

#include "poolcheck/formats/json.hpp"
#include "poolcheck/formats/json_scanner.hpp"
#include "poolcheck/formats/limits.hpp"

namespace poolcheck {

/// Reads JSON values one at a time, never past the end of the current one, so that it works on a
/// pipe whose writer waits for an answer. Errors are InputErrors that start with "source:line".
class JsonStream {
 public:
  JsonStream(std::istream& stream, std::string source, std::int64_t most_bytes = kMostJsonBytes);

  /// Reads the next value into `value`, or returns false at the end. Values follow one another,
  /// and an array at the top level stands for its elements. An object that starts a line is a new
  /// value unless it follows a key. After an error it can be called again, for the values after it.
  bool next(Json& value);
  /// Whether the last call got as far as a value, and did not stop at a mistake between two.
  bool has_reached_value() const { return has_reached_value_; }

  /// The value of a text that holds exactly one.
  Json only_value();
  /// Those of the text that only_value has read.
  const std::vector<JsonComment>& comments() const { return scanner_.comments(); }
  /// Where each object within `root` is, which only_value has returned.
  std::map<const Json*, LineRange> lines_of_objects(const Json& root) const;

  /// "source:line" of the start of the value last read, and ":column" unless it is the line's
  /// first.
  std::string place() const;

 private:
  enum class Passed { bracket, value, comma, mistake };

  bool find_value();
  void parse(Json& value);

  JsonScanner scanner_;
  TextPosition value_start_;
  bool shares_line_ = false;  ///< With the start of the value before.
  std::int64_t values_ = 0;
  std::int64_t array_line_ = 0;
  std::int64_t value_end_line_ = 0;
  Passed passed_ = Passed::bracket;
  bool in_array_ = false;
  bool has_reached_value_ = false;
  /// Set while reading, so that it stays set if an error leaves the scanner within a value.
  bool is_astray_ = false;
};

}  // namespace poolcheck
