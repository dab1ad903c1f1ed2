#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/core/version.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/trials/implementations.hpp"
#include "poolcheck/trials/lawful/variants.hpp"
#include "poolcheck/trials/runtime/layer.hpp"
#include "poolcheck/trials/runtime/runtime.hpp"

namespace poolcheck::trials {
namespace {

using NamedPlans = std::vector<std::pair<const char*, Plan>>;

template <class Change>
Plan plan_after(Layer layer, const Change& change) {
  change(layer);
  return infer_shapes(layer, {});
}

Plan with_tensor_reversed(Plan plan) {
  plan.indices->batch_step = 1;
  plan.indices->channel_step = plan.batch;
  for (std::int64_t& step : plan.indices->axis_steps) step *= plan.batch * plan.channels;
  return plan;
}

NamedPlans onnx_readings(const Case& question, const Layer& layer) {
  const auto late = [&](Layer::LateWindows reading) {
    return plan_after(layer, [&](Layer& other) { other.late_windows = reading; });
  };
  const auto surplus = [&](Layer::Surplus reading) {
    return plan_after(layer, [&](Layer& other) { other.surplus = reading; });
  };
  NamedPlans plans{
      {"last late window dropped", late(Layer::LateWindows::drop_last)},
      {"negative SAME halved down", surplus(Layer::Surplus::halve_down)},
      {"negative SAME halved toward zero", surplus(Layer::Surplus::halve_toward_zero)}};
  const bool is_before_22 = question.opset.version < 22;
  if (is_before_22 || layer.plan.reduction == Reduction::lp)
    plans.emplace_back("late windows kept", late(Layer::LateWindows::keep));
  if (is_before_22 && layer.plan.divisor.count == Divisor::Count::padded_taps) {
    Plan counted = infer_shapes(layer, {});
    counted.divisor.count = Divisor::Count::all_taps;
    plans.emplace_back("overhang counted", counted);
    counted.axes = late(Layer::LateWindows::keep).axes;
    plans.emplace_back("overhang counted, late windows kept", counted);
  }
  if (layer.column_major && layer.plan.indices)
    plans.emplace_back("whole tensor column-major", with_tensor_reversed(infer_shapes(layer, {})));
  return plans;
}

/// Made with the runtime's own shape function, and not taken from the reference's list.
NamedPlans other_readings(const Case& question, const Layer& layer) {
  if (question.opset.family == "onnx") return onnx_readings(question, layer);
  if (question.opset.family != "openvino" || !layer.plan.divisor.at_least_one) return {};
  return {{"overhang not counted", plan_after(layer, [](Layer& other) {
             other.plan.divisor = {Divisor::Count::padded_taps};
           })}};
}

Tensor magnitudes(Tensor tensor) {
  for (std::int64_t i = 0; i < tensor.size(); ++i) tensor.set(i, std::abs(tensor.at(i)));
  return tensor;
}

class Lawful : public Implementation {
 public:
  std::string version() const override { return std::string(poolcheck::version()); }

  std::vector<Reply> run(const Case& question) override {
    const Lowering lowering = lower(question);
    std::vector<Reply> replies;
    add_reply(replies, "runtime without slips", run_layer(question, lowering, {}));
    if (lowering.violation) return replies;

    const Layer layer = import_layer(question, lowering.plan(), {});
    const Plan plan = infer_shapes(layer, {});
    if (element_count(output_shape(plan)) != 0)
      add_styles(replies, plan, question.input, question.opset.family != "torch");
    for (const auto& [path, other] : other_readings(question, layer)) {
      if (other != plan) add_reply(replies, path, run_plan(other, question.input, {}));
    }
    if (question.op.starts_with("lp_pool") && plan.reduction == Reduction::maximum)
      add_reply(replies, "greatest magnitude", run_plan(plan, magnitudes(question.input), {}));
    if (lowering.refusal) add_reply(replies, "refused where open", Invalid{"not implemented"});
    return replies;
  }
};

}  // namespace

std::unique_ptr<Implementation> make_lawful() { return std::make_unique<Lawful>(); }

}  // namespace poolcheck::trials
