#pragma once

#include <string>

#include "poolcheck/core/case.hpp"
#include "poolcheck/formats/json.hpp"

// A Json takes 16 bytes for each element of a tensor, and is copied as its parents grow. With the
// 2^24 elements of a case of --large that is gigabytes, so long tensors are held as finished text.
namespace poolcheck::reports {

/// As to_json, but only `append_json` can print them.
Json lean_json(const Case& value);
Json lean_json(const Answer& value);

/// The outer `levels` of `json` get a line for each member. Deeper ones, tensors among them, stay
/// on that line.
void append_json(std::string& text, const Json& json, int levels = 0,
                 const std::string& indent = "");

bool is_long(const Tensor& tensor);

}  // namespace poolcheck::reports
