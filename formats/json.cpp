#include "poolcheck/formats/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "poolcheck/core/attribute.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

[[noreturn]] void reject(std::string_view what, std::string_view wanted, const Json& value) {
  throw InputError(fmt::format("{} must be {}, not {}", what, wanted, describe(value)));
}

}  // namespace

std::string to_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<std::string_view> non_finite_name(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string word = lower_case(text);
  if (word == "nan") return "nan";
  if (word == "inf" || word == "infinity") return is_negative ? "-inf" : "inf";
  return std::nullopt;
}

void expect_object(const Json& value, std::string_view what,
                   std::initializer_list<std::string_view> keys) {
  if (!value.is_object()) reject(what, "an object", value);
  for (const auto& member : value.items()) {
    if (std::ranges::find(keys, member.key()) == keys.end()) {
      throw InputError(unknown_name("key", member.key(), {keys.begin(), keys.end()}));
    }
  }
}

const Json& expect_member(const Json& object, const char* key) {
  const Json* member = find_member(object, key);
  if (member == nullptr) throw InputError(fmt::format("the key '{}' is missing", key));
  return *member;
}

const Json& expect_array(const Json& object, const char* key) {
  const Json& member = expect_member(object, key);
  if (!member.is_array()) reject(key, "an array", member);
  return member;
}

std::string expect_string(const Json& value, std::string_view what) {
  if (!value.is_string()) reject(what, "a string", value);
  return value.get<std::string>();
}

bool expect_flag(const Json& value, std::string_view what) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number()) {
    if (const auto flag = as_flag(value.get<double>())) return *flag;
  }
  reject(what, "true or false", value);
}

std::int64_t expect_integer(const Json& value, std::string_view what) {
  if (value.is_number_float()) {
    if (const auto whole = as_integer(value.get<double>())) return *whole;
  } else if (value.is_number_unsigned() ? value.get<std::uint64_t>() <= INT64_MAX
                                        : value.is_number()) {
    return value.get<std::int64_t>();
  }
  reject(what, "a 64-bit integer", value);
}

std::vector<std::string> optional_names(const Json& object, const char* key) {
  std::vector<std::string> names;
  if (find_member(object, key) != nullptr) {
    for (const Json& name : expect_array(object, key))
      names.push_back(expect_string(name, fmt::format("each of {}", key)));
    if (names.empty())
      throw InputError(fmt::format("{} is empty; leave it out to set no condition", key));
  }
  return names;
}

void expect_format(const Json& value, std::string_view what, std::int64_t known) {
  const Json* stated = find_member(value, "format");
  if (const std::int64_t format = stated == nullptr ? 1 : expect_integer(*stated, "format");
      format != known) {
    throw InputError(fmt::format("{} format {} is unknown; this poolcheck reads format {}", what,
                                 format, known));
  }
}

const Json* find_member(const Json& object, const char* key) {
  const auto member = object.find(key);
  return member == object.end() || member->is_null() ? nullptr : &*member;
}

std::string describe(const Json& value) {
  if (value.is_string()) return "the string " + in_quotes(value.get<std::string>());
  if (value.is_structured()) return value.is_array() ? "an array" : "an object";
  return to_text(value);
}

}  // namespace poolcheck
