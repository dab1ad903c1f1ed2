#include "poolcheck/reports/reproducers/exhibit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/onnx_model.hpp"
#include "poolcheck/formats/openvino_ir.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

Callee callee_of(std::string_view kind, const Case& question) {
  const std::string& family = question.opset.family;
  if (kind == "exec") return Callee::program;
  if (kind == "python") return Callee::function;
  if (kind == "plugin") return Callee::plugin;
  // For other opsets, libtorch's answer is poolcheck's own composition of its calls.
  if (kind == "libtorch" && family == "torch") return Callee::torch;
  if (kind == "mindspore" && family == "mindspore") return Callee::mindspore;
  if (!has_model(question)) return Callee::none;
  if (kind == "openvino") return Callee::openvino;
  if (family != "onnx") return Callee::none;
  if (kind == "onnxruntime") return Callee::onnxruntime;
  if (kind == "onnx-reference") return Callee::onnx_reference;
  return kind == "tract" ? Callee::tract : Callee::none;
}

std::vector<std::string> all_paths(Callee callee, const Case& question) {
  std::vector<std::string> paths{""};
  if (callee == Callee::tract) paths = {"concrete", "symbolic", "bound"};
  if (callee == Callee::openvino) paths = {"static", "dynamic"};
  if (callee == Callee::onnxruntime)
    paths = {"optimized static", "optimized dynamic", "unoptimized static"};
  const bool can_add_indices =
      question.op == "MaxPool" && question.opset.version >= 8 && !question.indices;
  if (can_add_indices && (callee == Callee::openvino || callee == Callee::onnxruntime))
    paths.push_back(paths.front() + " with-indices");
  if (callee == Callee::torch) {
    paths = {"native"};
    if ((question.op.ends_with("2d") && question.input.rank() == 4) ||
        (question.op.ends_with("3d") && question.input.rank() == 5))
      paths.emplace_back("native channels-last");
  }
  return paths;
}

void read_number(const std::vector<std::string>& options, std::string_view name, double& number) {
  const auto given = std::ranges::find(options, name);
  if (options.end() - given < 2) return;
  const double value = std::strtod(given[1].c_str(), nullptr);
  if (std::isfinite(value) && value > 0) number = value;
}

}  // namespace

Exhibit::Exhibit(const Result& result, const Finding& shown)
    : finding(shown),
      question(shown.shrunk),
      replay_options(reports::replay_options(result.run, shown)),
      poolcheck_version(result.run.poolcheck_version) {
  const std::size_t colon = finding.target.find(':');
  if (colon != std::string::npos) argument = finding.target.substr(colon + 1);
  callee = callee_of(finding.target.substr(0, colon), question);
  paths = finding.paths.empty() ? all_paths(callee, question) : finding.paths;

  const std::vector<std::string>& options = result.run.judging_options;
  is_strict = std::ranges::count(options, "--strict") > 0;
  if (std::ranges::count(options, "--narrow-sums") > 0) accumulation = Accumulation::element_type;
  read_number(options, "--timeout", timeout);
  read_number(options, "--memory", memory);

  try {
    const auto target = std::ranges::find(result.targets, finding.target, &TargetSummary::name);
    if (target != result.targets.end()) {
      version = target->version == "unversioned" ? "" : target->version;
      layouts = parse_capabilities(target->capabilities, "its capabilities").layouts;
    }
    const Expectation expectation(question);
    if (!expectation.too_large()) lowering = expectation.lowering();
  } catch (const InputError&) {
    // The results are of another release. The case file and the bug report still hold.
    lowering.reset();
  }
}

const Plan* Exhibit::plan() const {
  return lowering && !lowering->violation ? &lowering->plan() : nullptr;
}

std::string Exhibit::target_text() const {
  return version.empty() ? finding.target : finding.target + " " + version;
}

std::vector<std::string> Exhibit::description() const {
  constexpr std::size_t kLongestSentence = 1000;
  std::vector<std::string> sentences{
      fmt::format("{}: {} in {}.", target_text(), symptom(finding.kind), group_name(finding)),
      "Seen: " + finding.message, "Cause: " + cause_text(finding),
      fmt::format("Rule {} ({}): {}", finding.rule.id, name(finding.rule.standing),
                  finding.rule.statement)};
  if (finding.flaky) sentences.emplace_back("The failure is flaky: it did not repeat.");
  for (std::string& sentence : sentences) sentence = cut(sentence, kLongestSentence);
  return sentences;
}

ModelForm model_form(const Case& question, std::string_view path) {
  const bool is_dynamic = path.ends_with("dynamic") || path == "symbolic" || path == "bound";
  return {{question.opset, question.op, question.attributes,
           question.indices || path.ends_with("with-indices"), question.input},
          is_dynamic ? ModelShapes::dynamic : ModelShapes::fixed};
}

bool has_model(const Case& question) {
  try {
    question.opset.family == "onnx" ? onnx_model(question) : openvino_ir(question).xml;
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace poolcheck::reports
