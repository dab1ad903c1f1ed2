#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "poolcheck/core/case.hpp"
#include "poolcheck/reference/translation/look.hpp"

namespace poolcheck {

/// A case without its values, in no operator's words, so that one change suits every opset.
struct Sketch {
  translation::Look look;  ///< Its shape is ignored.
  std::int64_t batch = 1;
  std::int64_t channels = 1;
};

/// `plan` is that of `question`.
Sketch sketch_of(const Case& question, const Plan& plan);

/// With an input of zeros. Nothing unless it is valid, and its input has at most `most` elements.
std::optional<Case> case_in(const Sketch& sketch, const Opset& opset, std::int64_t most);

/// What a shrunk case has had to keep large, if anything. That tells two faults of a kernel apart.
enum class Bulk { none, many_planes, large_plane };
Bulk bulk_of(const Plan& plan);
std::string_view name(Bulk bulk);

}  // namespace poolcheck
