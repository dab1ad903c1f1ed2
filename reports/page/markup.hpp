#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace poolcheck::reports {

/// A piece of a page. Any string converts to it as text, safe in an element and in a quoted
/// attribute, so forgetting to escape is not possible. Tags come only from the source code.
class Html {
 public:
  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  /// For a literal or an embedded file.
  static Html verbatim(const char* source);

  Html& operator+=(const Html& other);
  bool empty() const { return source_.empty(); }
  const std::string& source() const { return source_; }

 private:
  friend Html markup(const char* pattern, std::initializer_list<Html> values);
  friend Html fill(const char* pattern,
                   std::initializer_list<std::pair<std::string_view, Html>> slots);

  std::string source_;
};

/// `pattern` with each {} replaced by the next value. Throws std::logic_error on a mismatch.
Html markup(const char* pattern, std::initializer_list<Html> values);

/// `pattern` with each {{name}} replaced. Throws std::logic_error if one has no slot.
Html fill(const char* pattern, std::initializer_list<std::pair<std::string_view, Html>> slots);

/// ` name="value"`, for inside a tag; nothing if the value is empty.
Html attribute(const char* name, std::string_view value);

/// A term and its description for a <dl>; nothing if the description is empty.
Html fact(const char* term, const Html& description);

/// Preformatted text, to which the script adds a copy button.
Html copyable(std::string_view text);

}  // namespace poolcheck::reports
