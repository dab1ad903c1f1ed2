#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "poolcheck/core/attribute.hpp"

namespace poolcheck::oracle {

using Integers = std::vector<std::int64_t>;

/// Typed access to a case's attributes. An absent one gives nothing, and a misshapen one throws
/// Refusal. An operator version reads those it has, and refuse_unread() catches the rest.
class AttributeReader {
 public:
  explicit AttributeReader(const Attributes& attributes);

  const Attribute* find(std::string_view name);

  std::optional<std::int64_t> integer(std::string_view name);
  std::optional<double> real(std::string_view name);
  std::optional<bool> flag(std::string_view name);

  /// A list of exactly `count` integers, none below `least`.
  std::optional<Integers> list(std::string_view name, std::size_t count, std::int64_t least);

  /// A list of any length, or one integer that stands for `count` of itself.
  std::optional<Integers> list_or_integer(std::string_view name, std::size_t count);

  /// Whether the attribute is absent or null.
  bool is_none(std::string_view name);

  enum class LetterCase { matters, ignored };

  /// One of `choices`, as spelt there. The first is the default.
  std::string_view choice(std::string_view name, std::initializer_list<std::string_view> choices,
                          LetterCase letter_case = LetterCase::ignored);

  void refuse_unread() const;

 private:
  struct Entry {
    std::string_view name;
    const Attribute* attribute;
    bool is_read = false;
  };

  std::vector<Entry> entries_;
};

[[noreturn]] void refuse_attribute(std::string_view name, std::string_view complaint);

template <class T>
T required(std::optional<T> value, std::string_view name) {
  if (!value) refuse_attribute(name, "is required");
  return *std::move(value);
}

}  // namespace poolcheck::oracle
