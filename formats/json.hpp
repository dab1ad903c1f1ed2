#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace poolcheck {

/// Keeps keys in the order written.
using Json = nlohmann::ordered_json;

/// One line of JSON. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value);

/// "nan", "inf" or "-inf", for any usual way to write one of them: "NaN", "+Infinity".
std::optional<std::string_view> non_finite_name(std::string_view text);

// Strict access to what users wrote. Each throws an InputError that names `what` or the key.

/// `value` is an object with no key outside `keys`.
void expect_object(const Json& value, std::string_view what,
                   std::initializer_list<std::string_view> keys);
const Json& expect_member(const Json& object, const char* key);
/// The member `key`, which is an array.
const Json& expect_array(const Json& object, const char* key);
std::string expect_string(const Json& value, std::string_view what);
bool expect_flag(const Json& value, std::string_view what);
std::int64_t expect_integer(const Json& value, std::string_view what);

/// The strings of the member `key`. An absent list sets no condition, so an empty one, which looks
/// like the opposite, is refused.
std::vector<std::string> optional_names(const Json& object, const char* key);

/// Refuses a stored `what` whose key "format" names a format other than `known`. Without the key it
/// is of the first. This comes before any other check, since a newer format may have other keys.
void expect_format(const Json& value, std::string_view what, std::int64_t known);

/// Null where the key is absent or holds null.
const Json* find_member(const Json& object, const char* key);

/// A short description for a message: "the string 'x'", "an array".
std::string describe(const Json& value);

}  // namespace poolcheck
