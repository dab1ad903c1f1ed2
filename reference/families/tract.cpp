#include "poolcheck/reference/common_rules.hpp"
#include "poolcheck/reference/families/families.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/lowerer.hpp"

namespace poolcheck {
namespace {

std::vector<OperatorVersion> tract_operators() {
  const std::vector floats{ElementType::f64, ElementType::f32, ElementType::f16};
  return {{"GlobalMaxPool", 0, floats},
          {"GlobalAvgPool", 0, floats},
          {"GlobalLpPool", 0, floats, {"p"}}};
}

std::vector<Rule> tract_rules() {
  using enum Standing;
  const std::string source = "tract's source of June 2020, core/src/ops/nn/global_pools.rs";
  return with_common_rules(
      "tract", source,
      {{"rank", settled, "The input is N, C and at least one spatial axis, none of size 0.",
        source + "; ONNX's global pools, which it implements"},
       {"output-size", settled, "A pool has one window over each whole plane, and keeps the rank.",
        source},
       {"lp", settled,
        "GlobalLpPool gives (sum of |x|^p)^(1/p) divided by the number of elements in the plane. p "
        "is a positive integer.",
        source}});
}

void lower_tract(Lowerer& lowerer) {
  const Case& question = lowerer.question();
  if (question.input.rank() < 3 || question.input.size() == 0) {
    throw RuleBroken("rank",
                     "the input needs a batch, a channel and a spatial axis, none of size 0");
  }
  Plan plan = lowerer.start_plan();
  make_global(plan);
  if (question.op != "GlobalMaxPool") {
    plan.reduction = question.op == "GlobalLpPool" ? Reduction::lp : Reduction::average;
    plan.divisor.value = question.input.size() / (plan.batch * plan.channels);
    plan.p = static_cast<double>(lowerer.integer("p", 2));
    if (plan.p < 1) throw RuleBroken("lp", "p must be at least 1");
  }
  lowerer.shape_follows("output-size");
  lowerer.set_principal(std::move(plan));
}

}  // namespace

Family tract_family() {
  return {"tract",
          "tract's early hand-written global pools, from their source",
          0,
          tract_operators(),
          tract_rules(),
          lower_tract};
}

}  // namespace poolcheck
