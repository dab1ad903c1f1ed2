#include "poolcheck/reference/opsets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/families/families.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/lowerer.hpp"

namespace poolcheck {
namespace {

void check_signature(const Case& question, const OperatorVersion& version) {
  for (const auto& [attribute, value] : question.attributes) {
    if (!version.has(attribute)) {
      throw RuleBroken("attributes", version.title() + ": " +
                                         unknown_name("attribute", attribute, version.attributes));
    }
  }
  if (!version.takes(question.input.type())) {
    throw RuleBroken("element-type", fmt::format("{} does not take {}", version.title(),
                                                 name(question.input.type())));
  }
  if (question.indices && !version.has_indices) {
    throw RuleBroken("outputs", version.title() + " has no indices");
  }
}

}  // namespace

const std::vector<Family>& families() {
  static const std::vector<Family> kFamilies{onnx_family(), openvino_family(), torch_family(),
                                             mindspore_family(), tract_family()};
  return kFamilies;
}

const Family& family_of(const Opset& opset) {
  const auto family = std::ranges::find(families(), opset.family, &Family::name);
  if (family == families().end()) {
    std::vector<std::string> known;
    for (const Family& candidate : families()) known.push_back(candidate.name);
    throw InputError(unknown_name("opset", opset.family, known));
  }
  if (opset.version > family->newest_version) {
    // A later version could change the rules, so it is not taken for the newest.
    throw InputError(fmt::format(
        "unknown opset '{}'; did you mean '{}'? {}", to_string(opset),
        to_string(Opset{family->name, family->newest_version}),
        family->newest_version == 0 ? "It has no versions" : "That is the newest known"));
  }
  return *family;
}

const OperatorVersion& operator_of(const Opset& opset, std::string_view op) {
  const Family& family = family_of(opset);
  if (opset.version == 0 && family.newest_version != 0) {
    throw InputError(
        fmt::format("the opset '{0}' needs a version here, as in '{0}:{1}'", family.name,
                    std::ranges::max(family.operators, {}, &OperatorVersion::since).since));
  }
  if (const OperatorVersion* version = family.find_operator(op, opset.version)) return *version;
  const auto later = std::ranges::find(family.operators, op, &OperatorVersion::op);
  if (later != family.operators.end()) {
    throw InputError(fmt::format("{} has no operator '{}', which first appears in {}:{}",
                                 to_string(opset), op, family.name, later->since));
  }
  throw InputError(unknown_name(family.name + " operator", op, family.operator_names()));
}

const Rule& rule_named(std::string_view id) {
  std::vector<std::string> known;
  for (const Family& family : families()) {
    for (const Rule& rule : family.rules) {
      if (rule.id == id) return rule;
      known.push_back(rule.id);
    }
  }
  throw InputError(unknown_name("rule", id, known));
}

Lowering lower(const Case& question) {
  const Family& family = family_of(question.opset);
  const OperatorVersion& version = operator_of(question.opset, question.op);
  try {
    check_signature(question, version);
    Lowering lowering{&family};
    Lowerer lowerer(question, version, lowering);
    family.lower(lowerer);
    for (const Interpretation& interpretation : lowering.interpretations)
      check_ranges(interpretation.plan);
    return lowering;
  } catch (const RuleBroken& broken) {
    return {&family, Violation{&family.rule(broken.rule()), broken.what()}};
  }
}

}  // namespace poolcheck
