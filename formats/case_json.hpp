#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/case.hpp"
#include "poolcheck/formats/json.hpp"

namespace poolcheck {

/// Of a stored case, which may state it under the key "format".
inline constexpr int kCaseFormat = 1;

Json to_json(const Case& value);
Json to_json(const Answer& value);
Json to_json(const Attribute& value);

/// The one printable form of a case: a line of JSON that case_from_json reads back unchanged.
std::string to_text(const Case& value);
std::string to_text(const Answer& value);

/// An element as people read it: the fewest digits that tell it from its neighbours, or "nan".
std::string element_text(ElementType type, Number value);

/// Throws InputError.
Attributes attributes_from_json(const Json& json);

/// Checks the form only, and throws InputError. Whether the case is valid is for its opset to say.
Case case_from_json(const Json& json);

/// The same for a case of a file in `folder`, where the .npy files that it names are looked for.
/// Its attributes are respelt as its opset has them.
Case case_from_file_json(const Json& json, const std::filesystem::path& folder);

/// Nothing if the object `answer` has an output instead. Throws InputError unless it has one of
/// them.
std::optional<Answer> refusal_in(const Json& answer);

/// `input_type` is the type of an output that states none. Throws InputError.
Answer answer_from_json(const Json& json, ElementType input_type);

/// The case in `text`, which holds one JSON object. Throws InputError.
Case parse_case(const std::string& text);

}  // namespace poolcheck
