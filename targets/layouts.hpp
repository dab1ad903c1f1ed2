#pragma once

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/plan.hpp"

namespace poolcheck {

/// `tensor` is in the layout of `plan`, and the result in `layout`.
Tensor in_layout(const Tensor& tensor, const Plan& plan, Layout layout);

/// The same for an answer. One of the wrong rank stays as it is, and then fails for its shape.
Answer in_layout(Answer answer, const Plan& plan, Layout layout);

}  // namespace poolcheck
