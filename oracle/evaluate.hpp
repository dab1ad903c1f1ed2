#pragma once

#include "poolcheck/core/answer.hpp"
#include "poolcheck/oracle/pooling.hpp"

namespace poolcheck::oracle {

/// Has libtorch compute `pooling`: natively where it can, and by composition elsewhere.
/// Throws Refusal if the output's size overflows.
Reply evaluate(const Pooling& pooling, const Tensor& input);

}  // namespace poolcheck::oracle
