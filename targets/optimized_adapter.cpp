#include <utility>

#include "poolcheck/core/version.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/targets/adapters.hpp"

namespace poolcheck {
namespace {

/// `tensor`, which is in the layout of `plan`, in the other one.
Tensor in_other_layout(const Tensor& tensor, const Plan& plan) {
  const std::int64_t first = plan.has_batch_axis ? 1 : 0;
  const std::int64_t last = tensor.rank() - 1;
  return plan.layout == Layout::planar ? move_axis(tensor, first, last)
                                       : move_axis(tensor, last, first);
}

std::string path_name(optimized::InstructionSet instruction_set, Layout layout) {
  return std::string(instruction_set.name) +
         (layout == Layout::planar ? " planar" : " channels-last");
}

class Optimized : public Implementation {
 public:
  explicit Optimized(std::vector<optimized::InstructionSet> instruction_sets)
      : instruction_sets_(std::move(instruction_sets)) {}

  std::string version() const override { return std::string(poolcheck::version()); }

  std::vector<Reply> run(const Case& question) override {
    const Lowering lowering = lower(question);
    if (lowering.violation) return {{{}, Invalid{lowering.violation->why}}};
    const Plan& plan = lowering.plan();
    if (auto why = beyond_limits(plan)) return {{{}, Unsupported{std::move(*why)}}};

    std::vector<Reply> replies;
    for (const auto instruction_set : instruction_sets_) {
      add_reply(replies, path_name(instruction_set, plan.layout),
                optimized::pool(plan, question.input, instruction_set));
    }
    Plan other = plan;
    other.layout = plan.layout == Layout::planar ? Layout::channels_last : Layout::planar;
    const Tensor other_input = in_other_layout(question.input, plan);
    for (const auto instruction_set : instruction_sets_) {
      Outputs outputs = optimized::pool(other, other_input, instruction_set);
      outputs.output = in_other_layout(outputs.output, other);
      if (outputs.indices) outputs.indices = in_other_layout(*outputs.indices, other);
      add_reply(replies, path_name(instruction_set, other.layout), std::move(outputs));
    }
    return replies;
  }

 private:
  std::vector<optimized::InstructionSet> instruction_sets_;
};

}  // namespace

std::unique_ptr<Implementation> load_optimized(
    std::vector<optimized::InstructionSet> instruction_sets) {
  return std::make_unique<Optimized>(std::move(instruction_sets));
}

}  // namespace poolcheck
