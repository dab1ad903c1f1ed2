#include "poolcheck/oracle/attribute_reader.hpp"
#include "poolcheck/oracle/families.hpp"

namespace poolcheck::oracle {
namespace {

Reduction tract_reduction(std::string_view op) {
  if (op == "GlobalMaxPool") return Reduction::maximum;
  if (op == "GlobalAvgPool") return Reduction::average;
  require(op == "GlobalLpPool", "tract has no such operator");
  return Reduction::norm;
}

}  // namespace

Pooling read_tract(const Case& question) {
  require_type(is_ieee_float(question.input.type()));
  refuse_indices(question);
  require(question.input.size() > 0, "the input has an empty axis");
  Pooling pooling = global_pooling(question.input.shape(), tract_reduction(question.op));

  AttributeReader reader(question.attributes);
  if (pooling.reduction == Reduction::norm) {
    const std::int64_t p = reader.integer("p").value_or(2);
    require(p >= 1, "'p' must be at least 1");
    const std::int64_t plane_size = question.input.size() / pooling.planes();
    pooling.p = static_cast<double>(p);
    pooling.norm_divisor = static_cast<double>(plane_size);
  }
  reader.refuse_unread();
  return pooling;
}

}  // namespace poolcheck::oracle
