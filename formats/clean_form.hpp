#pragma once

#include "poolcheck/core/case.hpp"

namespace poolcheck {

/// Respells attributes as the case's opset has them, where there is no doubt of what is meant:
/// "same_upper" for "SAME_UPPER", true for 1, 2.0 for 2, exclude_pad for exclude-pad. Targets get
/// attributes as they are, so they would otherwise be blamed for refusing these. A case that
/// expects to be invalid is left alone, as its spelling may be the point. Throws InputError.
void respell_attributes(Case& question);

}  // namespace poolcheck
