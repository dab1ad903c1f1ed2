#include "poolcheck/optimized/pool.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "poolcheck/optimized/executor.hpp"
#include "poolcheck/optimized/kernels/dispatch.hpp"
#include "poolcheck/optimized/planning/validate.hpp"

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

Pool::Pool(const Plan& plan, InstructionSet instruction_set)
    : Pool(with({instruction_set}, plan)) {}

Pool Pool::with(const Settings& settings, const Plan& plan) {
  require_available(settings.instruction_set);
  if (settings.cache_bytes < 1) throw std::invalid_argument("cache_bytes is below 1");
  validate(plan);
  Pool pool;
  const Planes planes(plan);
  if (planes.count * planes.outputs * planes.width > 0) {
    pool.executor_ = std::make_unique<Executor>(plan, settings);
  }
  return pool;
}

Pool::Pool() = default;
Pool::Pool(Pool&&) noexcept = default;
Pool& Pool::operator=(Pool&&) noexcept = default;
Pool::~Pool() = default;

void Pool::use(InstructionSet instruction_set) {
  require_available(instruction_set);
  if (!executor_) return;
  executor_->use(instruction_set.id);
  executor_->forget();
}

void Pool::run(const void* input, void* output, void* indices) {
  if (executor_) executor_->run({input, output, indices});
}

std::size_t Pool::scratch_bytes() const { return executor_ ? executor_->scratch_bytes() : 0; }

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
