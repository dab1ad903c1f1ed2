#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/targets/outcome.hpp"

// The binary messages between poolcheck and its own workers. Both ends are the same build, so the
// encoding is private and has no version.
namespace poolcheck {

/// Leaves out the names and the expected answers.
std::string encode_cases(std::span<const Case* const> cases);
std::string encode_outcome(const Outcome& outcome);

/// Nothing for bytes that encode no such value, as a worker with damaged memory may send.
std::optional<std::vector<Case>> decode_cases(std::string_view bytes);
std::optional<Outcome> decode_outcome(std::string_view bytes);

/// Decodes one case at a time, into memory that is still warm from the last, until `take` returns
/// false. Returns false on meeting bytes that encode no case.
bool for_each_encoded_case(std::string_view bytes,
                           const std::function<bool(const Case&, bool is_last)>& take);

}  // namespace poolcheck
