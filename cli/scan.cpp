#include "poolcheck/suites/scan/scan.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "poolcheck/cli/running.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reference/translation/translation.hpp"

namespace poolcheck {
namespace {

std::vector<Option> scan_options() {
  std::vector<Option> options{
      {"to", Option::Use::once, "OPSET",
       "Also say what each layer would mean there, such as openvino:14 or torch."},
      {"input-shape", Option::Use::repeated, "[NAME=]SIZES",
       "Fix the open sizes of an input, as in image=1,3,224,224; ? leaves one open. NAME may also "
       "be a symbol, as in height=224. May be repeated."}};
  for (Option& option : running_options({})) {
    constexpr std::array kOfGeneratedCases{"opset", "op", "dtype", "large", "shard"};
    if (option.name == "target") {
      option.help =
          "Run each distinct layer on it, at its real shape. One of `poolcheck list targets`. May "
          "be repeated. Default: none.";
    }
    if (option.name == "baseline")
      option.help = "Accept the failures that it lists. The shipped baselines do not apply.";
    if (std::ranges::count(kOfGeneratedCases, option.name) == 0) options.push_back(option);
  }
  return options;
}

/// A fault that is known to a runtime's shipped baseline breaks the model all the same.
RunOptions with_own_baselines(RunOptions options, const Arguments& arguments) {
  options.policy.baseline = {};
  for (const std::string& file : arguments.all("baseline")) {
    // --update-baseline may name one that is yet to be written.
    if (std::filesystem::exists(file)) options.policy.baseline.add_file(file);
  }
  return options;
}

ExitStatus scan_main(const Arguments& arguments) {
  ScanRequest request{arguments.operands().front()};
  for (const std::string& text : arguments.all("input-shape"))
    request.input_shapes.push_back(parse_input_shape(text));
  if (const auto to = arguments.text("to"))
    request.to = at_place("--to", [&] { return translation::definite_opset(*to); });
  Result scanned = scan_model(request);
  Session session(arguments, {});
  return session.finish(run_layers(std::move(scanned), session.targets(),
                                   with_own_baselines(session.options(), arguments)));
}

}  // namespace

Command scan_command() {
  return {.name = "scan",
          .operands = "MODEL",
          .least_operands = 1,
          .most_operands = 1,
          .summary = "List the pooling layers of a model, and the hazards among them.",
          .details =
              "MODEL is an ONNX file, or the .xml of OpenVINO IR 10 or 11. Its weights need not be "
              "there.\n"
              "A hazard is a layer that is invalid, whose shape or values rest on an open rule, or "
              "that means\n"
              "something else in the opset of --to. The exit status is 1 for a hazard, or if a "
              "target fails.\n\n"
              "Examples:\n"
              "  poolcheck scan model.onnx --to openvino:14\n"
              "  poolcheck scan model.xml --input-shape 1,3,224,224 --target openvino\n",
          .options = scan_options(),
          .run = scan_main};
}

}  // namespace poolcheck
