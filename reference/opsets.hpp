#pragma once

#include <string_view>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/reference/family.hpp"
#include "poolcheck/reference/lowering.hpp"

// The known opsets. For a name that is not known, these throw an InputError with the nearest one.
namespace poolcheck {

const std::vector<Family>& families();

/// Also checks the version, which may be left out.
const Family& family_of(const Opset& opset);

/// The version of `op` that `opset` selects. The opset has a version if its family has any.
const OperatorVersion& operator_of(const Opset& opset, std::string_view op);

/// The rule with the full name `id`.
const Rule& rule_named(std::string_view id);

/// Applies the rules of the case's opset.
Lowering lower(const Case& question);

}  // namespace poolcheck
