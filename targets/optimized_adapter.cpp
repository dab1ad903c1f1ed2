#include <utility>

#include "poolcheck/core/version.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/targets/adapters.hpp"
#include "poolcheck/targets/layouts.hpp"

namespace poolcheck {
namespace {

std::string path_name(optimized::InstructionSet instruction_set, Layout layout) {
  return std::string(instruction_set.name) + " " + std::string(name(layout));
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
    const Tensor other_input = in_layout(question.input, plan, other.layout);
    for (const auto instruction_set : instruction_sets_) {
      add_reply(
          replies, path_name(instruction_set, other.layout),
          in_layout(optimized::pool(other, other_input, instruction_set), other, plan.layout));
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
