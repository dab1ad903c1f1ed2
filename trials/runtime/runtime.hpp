#pragma once

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/case.hpp"
#include "poolcheck/core/plan.hpp"
#include "poolcheck/reference/lowering.hpp"
#include "poolcheck/trials/slips.hpp"

// A small inference runtime, built the way real ones are so that it can go wrong as they do. It
// takes validity and parsing from the reference, and none of its arithmetic.
namespace poolcheck::trials {

/// `lowering` is that of `question`. A slip of the kind crash ends the process.
Answer run_layer(const Case& question, const Lowering& lowering, const Slips& slips);

/// The kernels alone.
Outputs run_plan(const Plan& plan, const Tensor& input, const Slips& slips);

}  // namespace poolcheck::trials
