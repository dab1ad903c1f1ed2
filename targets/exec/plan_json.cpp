#include "poolcheck/targets/exec/plan_json.hpp"

#include <nlohmann/json.hpp>

namespace poolcheck {
namespace {

const char* spelling_of(Reduction reduction) {
  if (reduction == Reduction::maximum) return "maximum";
  return reduction == Reduction::average ? "average" : "lp";
}

const char* spelling_of(Divisor::Count count) {
  switch (count) {
    case Divisor::Count::real_taps: return "real_taps";
    case Divisor::Count::padded_taps: return "padded_taps";
    case Divisor::Count::all_taps: return "all_taps";
    case Divisor::Count::fixed: break;
  }
  return "fixed";
}

Json axis_to_json(const Axis& axis) {
  Json json;
  json["input"] = axis.input;
  json["output"] = axis.output;
  json["kernel"] = axis.kernel;
  json["stride"] = axis.stride;
  json["dilation"] = axis.dilation;
  json["pad_begin"] = axis.pad_begin;
  json["pad_end"] = axis.pad_end;
  json["adaptive"] = axis.adaptive;
  return json;
}

Json numbering_to_json(const IndexNumbering& numbering) {
  Json json;
  json["dtype"] = name(numbering.type);
  json["batch_step"] = numbering.batch_step;
  json["channel_step"] = numbering.channel_step;
  json["axis_steps"] = numbering.axis_steps;
  return json;
}

}  // namespace

Json plan_to_json(const Plan& plan) {
  Json json;
  json["reduction"] = spelling_of(plan.reduction);
  json["layout"] = name(plan.layout);
  json["has_batch_axis"] = plan.has_batch_axis;
  json["batch"] = plan.batch;
  json["channels"] = plan.channels;
  for (const Axis& axis : plan.axes) json["axes"].push_back(axis_to_json(axis));
  json["output_shape"] = output_shape(plan);
  json["divisor"]["count"] = spelling_of(plan.divisor.count);
  json["divisor"]["value"] = plan.divisor.value;
  json["divisor"]["at_least_one"] = plan.divisor.at_least_one;
  json["integer_rounding"] =
      plan.integer_rounding == IntegerRounding::toward_zero ? "toward_zero" : "half_to_even";
  json["p"] = plan.p;
  json["absolute"] = plan.absolute;
  json["indices"] = plan.indices ? numbering_to_json(*plan.indices) : Json();
  return json;
}

}  // namespace poolcheck
