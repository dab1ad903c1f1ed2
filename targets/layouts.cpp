#include "poolcheck/targets/layouts.hpp"

namespace poolcheck {

Tensor in_layout(const Tensor& tensor, const Plan& plan, Layout layout) {
  const std::int64_t first = plan.has_batch_axis ? 1 : 0;
  const std::int64_t last = first + std::ssize(plan.axes);
  if (layout == plan.layout || tensor.rank() != last + 1) return tensor;
  return layout == Layout::planar ? move_axis(tensor, last, first) : move_axis(tensor, first, last);
}

Answer in_layout(Answer answer, const Plan& plan, Layout layout) {
  auto* outputs = std::get_if<Outputs>(&answer);
  if (outputs == nullptr || layout == plan.layout) return answer;
  outputs->output = in_layout(outputs->output, plan, layout);
  if (outputs->indices) outputs->indices = in_layout(*outputs->indices, plan, layout);
  return answer;
}

}  // namespace poolcheck
