#include <iostream>

#include "poolcheck/cli/command.hpp"
#include "poolcheck/reports/compare/documents.hpp"

namespace poolcheck {
namespace {

ExitStatus compare_main(const Arguments& arguments) {
  const Opset first = translation::definite_opset(arguments.operands()[0]);
  const Opset second = translation::definite_opset(arguments.operands()[1]);
  const translation::OpsetComparison comparison = translation::compare(first, second);
  std::cout << (arguments.has("json") ? reports::comparison_json(comparison) + "\n"
                                      : reports::comparison_text(comparison));
  return ExitStatus::success;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .operands = "OPSET OPSET",
      .least_operands = 2,
      .most_operands = 2,
      .summary = "Show where attributes that look the same differ between two opsets.",
      .details =
          "Each difference comes with its condition, its rules and a smallest example. A family "
          "alone means its\n"
          "newest pools. The exit status is 0 with or without differences.\n\n"
          "Examples:\n"
          "  poolcheck compare torch openvino:14\n"
          "  poolcheck compare onnx:19 onnx:22 --json\n",
      .options = {{"json", Option::Use::flag, "", "Print one JSON object."}},
      .run = compare_main};
}

}  // namespace poolcheck
