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

inline Result gate(const Behaviour& behaviour, const Selection& selection,
                   std::int64_t cases = 2000, const RunOptions& options = {}) {
  return run_gate(Schedule(selection, kDefaultSeed), cases, fake_target(behaviour), options);
}

inline Selection onnx_22(const std::string& op) { return {{{"onnx", 22}}, {op}}; }

}  // namespace poolcheck
