#pragma once

#include <string_view>

#include "poolcheck/core/attribute.hpp"
#include "poolcheck/reports/page/markup.hpp"

namespace poolcheck::reports {

/// A list with an item for the operator and for each attribute.
Html attribute_list(std::string_view op, const Attributes& attributes, bool has_indices);

}  // namespace poolcheck::reports
