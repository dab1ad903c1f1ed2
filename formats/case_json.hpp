#pragma once

#include <string>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/case.hpp"
#include "poolcheck/formats/json.hpp"

namespace poolcheck {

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

/// `input_type` is the type of an output that states none. Throws InputError.
Answer answer_from_json(const Json& json, ElementType input_type);

/// The case in `text`, which holds one JSON object. Throws InputError.
Case parse_case(const std::string& text);

}  // namespace poolcheck
