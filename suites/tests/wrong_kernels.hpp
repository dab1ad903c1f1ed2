#pragma once

#include <functional>

#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/gate.hpp"
#include "poolcheck/targets/tests/fake_target.hpp"

namespace poolcheck {

/// The optimized kernels, with a fault put into the plan or into the outputs.
inline Behaviour kernel_with(
    const std::function<void(Plan&)>& spoil_plan,
    const std::function<void(const Plan&, Outputs&)>& spoil_outputs = nullptr) {
  return [=](const Case& question) -> Answer {
    const Lowering lowering = lower(question);
    if (lowering.violation) return Invalid{lowering.violation->why};
    Plan plan = lowering.plan();
    if (spoil_plan) spoil_plan(plan);
    Outputs outputs = optimized::pool(plan, question.input, optimized::instruction_sets().front());
    if (spoil_outputs) spoil_outputs(plan, outputs);
    return outputs;
  };
}

inline void count_overhang(Plan& plan) {
  if (plan.divisor.count == Divisor::Count::padded_taps)
    plan.divisor.count = Divisor::Count::all_taps;
}

inline void clamp_at_zero(const Plan& /*plan*/, Outputs& outputs) {
  for (std::int64_t element = 0; element < outputs.output.size(); ++element) {
    if (outputs.output.at(element) < 0) outputs.output.set(element, 0);
  }
}

inline void clamp_maximum_at_zero(const Plan& plan, Outputs& outputs) {
  if (plan.reduction == Reduction::maximum) clamp_at_zero(plan, outputs);
}

inline void number_per_plane(Plan& plan) {
  if (plan.indices) plan.indices->batch_step = plan.indices->channel_step = 0;
}

/// For planar data.
inline void drop_channel_tail(const Plan& plan, Outputs& outputs) {
  if (plan.channels <= 32 || outputs.output.size() == 0) return;
  const std::int64_t plane = outputs.output.size() / plan.batch / plan.channels;
  for (std::int64_t element = 0; element < outputs.output.size(); ++element) {
    if (element / plane % plan.channels >= plan.channels / 8 * 8) outputs.output.set(element, 0);
  }
}

inline Answer pad_with_zeros(const Case& question) {
  Expectation expectation(question);
  Answer answer = expectation.principal();
  auto* outputs = std::get_if<Outputs>(&answer);
  for (std::int64_t element = 0; outputs != nullptr && element < outputs->output.size();
       ++element) {
    if (expectation.evaluation(0).elements[element].facts.padded && outputs->output.at(element) < 0)
      outputs->output.set(element, 0);
  }
  return answer;
}

inline Result gate(const Behaviour& behaviour, const Selection& selection,
                   std::int64_t cases = 2000, const RunOptions& options = {}) {
  return run_gate(Schedule(selection, kDefaultSeed), cases, fake_target(behaviour), options);
}

/// Declared slow, so that diagnosis makes few probes. For tests of what is done with findings.
inline Targets slow_target(const Behaviour& behaviour) {
  Targets targets = fake_target(behaviour);
  targets[0]->declare(parse_capabilities(R"({"gate_cases": 800})", "test"));
  return targets;
}

inline Result brief_gate(const Behaviour& behaviour, const Selection& selection, std::int64_t cases,
                         const RunOptions& options = {}) {
  return run_gate(Schedule(selection, kDefaultSeed), cases, slow_target(behaviour), options);
}

inline Selection onnx_22(const std::string& op) { return {{{"onnx", 22}}, {op}}; }

}  // namespace poolcheck
