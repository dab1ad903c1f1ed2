#include "poolcheck/oracle/attribute_reader.hpp"

#include <algorithm>
#include <string>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/oracle/refusal.hpp"

namespace poolcheck::oracle {
namespace {

template <class T>
std::optional<T> scalar(const Attribute* attribute, std::optional<T> (*convert)(const Scalar&),
                        std::string_view name, std::string_view complaint) {
  if (attribute == nullptr) return std::nullopt;
  const auto value = attribute->is_list ? std::nullopt : convert(attribute->items.front());
  if (!value) refuse_attribute(name, complaint);
  return value;
}

Integers integers(const Attribute& attribute, std::string_view name) {
  Integers values;
  values.reserve(attribute.items.size());
  for (const Scalar& item : attribute.items) {
    const auto value = as_integer(item);
    if (!value) refuse_attribute(name, "must hold integers");
    values.push_back(*value);
  }
  return values;
}

}  // namespace

void refuse_attribute(std::string_view name, std::string_view complaint) {
  throw Refusal(in_quotes(name).append(" ").append(complaint));
}

AttributeReader::AttributeReader(const Attributes& attributes) {
  entries_.reserve(attributes.size());
  for (const auto& [name, attribute] : attributes) entries_.push_back({name, &attribute});
}

const Attribute* AttributeReader::find(std::string_view name) {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  if (found == entries_.end()) return nullptr;
  found->is_read = true;
  return found->attribute;
}

std::optional<std::int64_t> AttributeReader::integer(std::string_view name) {
  return scalar(find(name), as_integer, name, "must be an integer");
}

std::optional<double> AttributeReader::real(std::string_view name) {
  return scalar(find(name), as_real, name, "must be a number");
}

std::optional<bool> AttributeReader::flag(std::string_view name) {
  return scalar(find(name), as_flag, name, "must be 0, 1, true or false");
}

std::optional<Integers> AttributeReader::list(std::string_view name, std::size_t count,
                                              std::int64_t least) {
  const Attribute* attribute = find(name);
  if (attribute == nullptr) return std::nullopt;
  if (!attribute->is_list || attribute->items.size() != count) {
    refuse_attribute(name, "must be a list of length " + std::to_string(count));
  }
  Integers values = integers(*attribute, name);
  for (const std::int64_t value : values) {
    if (value < least) refuse_attribute(name, "must hold nothing below " + std::to_string(least));
  }
  return values;
}

std::optional<Integers> AttributeReader::list_or_integer(std::string_view name, std::size_t count) {
  const Attribute* attribute = find(name);
  if (attribute == nullptr) return std::nullopt;
  Integers values = integers(*attribute, name);
  return attribute->is_list ? std::move(values) : Integers(count, values.front());
}

bool AttributeReader::is_none(std::string_view name) {
  const Attribute* attribute = find(name);
  return attribute == nullptr ||
         (!attribute->is_list && std::holds_alternative<std::monostate>(attribute->items.front()));
}

std::string_view AttributeReader::choice(std::string_view name,
                                         std::initializer_list<std::string_view> choices,
                                         LetterCase letter_case) {
  const Attribute* attribute = find(name);
  if (attribute == nullptr) return *choices.begin();
  const auto* text =
      attribute->is_list ? nullptr : std::get_if<std::string>(&attribute->items.front());
  if (text == nullptr) refuse_attribute(name, "must be a string");
  if (const auto* known = std::ranges::find(choices, *text); known != choices.end()) return *known;
  for (const std::string_view known : choices) {
    if (letter_case == LetterCase::ignored && lower_case(known) == lower_case(*text)) return known;
  }
  refuse_attribute(name, "cannot be " + in_quotes(*text));
}

void AttributeReader::refuse_unread() const {
  for (const Entry& entry : entries_) {
    if (!entry.is_read)
      refuse_attribute(entry.name, "is not an attribute of this version of the operator");
  }
}

}  // namespace poolcheck::oracle
