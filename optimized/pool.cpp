#include "poolcheck/optimized/pool.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "poolcheck/optimized/dispatch.hpp"
#include "poolcheck/optimized/pipeline.hpp"
#include "poolcheck/optimized/validate.hpp"

namespace poolcheck::optimized {
namespace {

std::string describe(ElementType type, const Shape& shape) {
  return std::string(name(type)) + " " + to_string(shape);
}

void require_available(InstructionSet instruction_set) {
  const auto& available = instruction_sets();
  if (std::ranges::find(available, instruction_set.id, &InstructionSet::id) == available.end()) {
    throw std::invalid_argument("the instruction set " + std::string(instruction_set.name) +
                                " is not available");
  }
}

}  // namespace

const std::vector<InstructionSet>& instruction_sets() {
  static const std::vector<InstructionSet> sets = [] {
    std::vector<InstructionSet> found;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      found.push_back({hwy::TargetName(target), target});
    }
    return found;
  }();
  return sets;
}

Pool::Pool(const Plan& plan) : Pool(plan, instruction_sets().front()) {}

Pool::Pool(const Plan& plan, InstructionSet instruction_set) {
  require_available(instruction_set);
  validate(plan);
  const Planes planes(plan);
  if (planes.count * planes.outputs * planes.width > 0) {
    pipeline_ = std::make_unique<Pipeline>(plan, instruction_set.id);
  }
}

Pool::Pool(Pool&&) noexcept = default;
Pool& Pool::operator=(Pool&&) noexcept = default;
Pool::~Pool() = default;

void Pool::use(InstructionSet instruction_set) {
  require_available(instruction_set);
  if (!pipeline_) return;
  pipeline_->use(instruction_set.id);
  pipeline_->forget();
}

void Pool::run(const void* input, void* output, void* indices) {
  if (pipeline_) pipeline_->run(input, output, indices);
}

Outputs pool(const Plan& plan, const Tensor& input, InstructionSet instruction_set) {
  if (const Shape shape = input_shape(plan); input.type() != plan.type || input.shape() != shape) {
    throw std::invalid_argument("the plan is for " + describe(plan.type, shape) +
                                " but the input is " + describe(input.type(), input.shape()));
  }
  Pool prepared(plan, instruction_set);
  Outputs outputs{Tensor(plan.type, output_shape(plan))};
  if (plan.indices) outputs.indices.emplace(plan.indices->type, outputs.output.shape());
  prepared.run(input.bytes().data(), outputs.output.bytes().data(),
               outputs.indices ? outputs.indices->bytes().data() : nullptr);
  return outputs;
}

}  // namespace poolcheck::optimized
