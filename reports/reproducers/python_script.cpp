#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/formats/onnx_model.hpp"
#include "poolcheck/formats/openvino_ir.hpp"
#include "poolcheck/reports/reproducers/python_parts.hpp"
#include "poolcheck/reports/reproducers/writers.hpp"
#include "poolcheck/reports/text.hpp"
#include "poolcheck/targets/exec/plan_json.hpp"

// Writes the constants that python/given.py declares, and joins them with the parts that use them.
namespace poolcheck::reports {
namespace {

std::string python_flag(bool flag) { return flag ? "True" : "False"; }

std::string python_value(const Json& value) {
  if (value.is_null()) return "None";
  if (value.is_boolean()) return python_flag(value.get<bool>());
  if (value.is_string()) return python_string(value.get<std::string>());
  if (value.is_number_float()) return real_literal(value.get<double>());
  if (value.is_number()) return value.dump();
  std::vector<std::string> items;
  for (const auto& item : value.items()) {
    items.push_back((value.is_object() ? python_string(item.key()) + ": " : "") +
                    python_value(item.value()));
  }
  return value.is_object() ? "{" + joined(items) + "}" : "[" + joined(items) + "]";
}

/// A case writes 2 and 2.0, and 1 and true, alike. A runtime's Python interface does not.
Json typed_item(const Case& question, const std::string& name, const Scalar& item) {
  const bool is_torch = question.opset.family == "torch";
  const bool is_real = name == "norm_type" || (name == "p" && question.opset.version == 1);
  const bool is_flag =
      name == "ceil_mode" || name == "count_include_pad" || name == "return_indices";
  if (is_real && as_real(item)) return *as_real(item);
  if (is_torch && is_flag && as_flag(item)) return *as_flag(item);
  if (const auto* flag = std::get_if<bool>(&item); flag != nullptr && !is_torch)
    return *flag ? 1 : 0;
  if (const auto integer = as_integer(item)) return *integer;
  return to_json(Attribute::scalar(item));
}

Json typed_attributes(const Case& question) {
  Json attributes = Json::object();
  for (const auto& [name, attribute] : question.attributes) {
    if (attribute == Attribute::scalar({}) && question.opset.family != "torch") continue;
    Json items = Json::array();
    for (const Scalar& item : attribute.items) items.push_back(typed_item(question, name, item));
    attributes[name] = attribute.is_list ? items : items.front();
  }
  return attributes;
}

std::string numpy_type(ElementType type) {
  if (type == ElementType::bf16) return "ml_dtypes.bfloat16";
  const char* kind = type == ElementType::u8 ? "uint" : "int";
  return fmt::format("np.{}{}", is_float(type) ? "float" : kind, 8 * traits(type).bytes);
}

std::string python_input(const Tensor& input) {
  const std::string type = numpy_type(input.type());
  const std::string shape = to_string(input.shape());
  const InputForm form = input_form(input);
  if (form == InputForm::file) {
    return fmt::format("X = np.fromfile(Path(__file__).with_name(\"{}\"), {}).reshape({})\n",
                       kInputFile, type, shape);
  }
  std::vector<std::string> values;
  if (form == InputForm::listed) {
    for (const Number value : input.values()) values.push_back(element_text(input.type(), value));
    return fmt::format("X = np.array({}, {}).reshape({})\n", bracketed("[", values, "]", "    "),
                       type, shape);
  }
  std::vector<std::string> positions;
  for (const std::int64_t position : non_zero_positions(input)) {
    positions.push_back(std::to_string(position));
    values.push_back(element_text(input.type(), input.at(position)));
  }
  std::string zeros = fmt::format("X = np.zeros({}, {})\n", shape, type);
  if (values.empty()) return zeros;
  return zeros + fmt::format("X.flat[{}] = np.array({}, X.dtype)\n",
                             bracketed("[", positions, "]", "    "),
                             bracketed("[", values, "]", "    "));
}

std::string python_ir(const Exhibit& exhibit) {
  std::string text = "MODELS = {\n";
  for (const std::string& path : exhibit.paths) {
    const ModelForm form = model_form(exhibit.question, path);
    const std::string xml = openvino_ir(form.question, form.shapes).xml;
    text += fmt::format("    {}: (\n", python_string(path));
    for (std::size_t start = 0, end = 0; start < xml.size(); start = end) {
      end = std::min(xml.find('\n', start), xml.size() - 1) + 1;
      text += fmt::format("        {}\n", python_string(xml.substr(start, end - start)));
    }
    text += "    ),\n";
  }
  return text + "}\nWEIGHTS = " + python_bytes(openvino_ir(exhibit.question).weights) + '\n';
}

/// For each layout in which a user's target gets the case, as targets/exec does it.
std::string python_requests(const Exhibit& exhibit) {
  const Plan* plan = exhibit.plan();
  const std::int64_t last = exhibit.question.input.rank() - 1;
  const auto request = [&](std::optional<Layout> layout) {
    const Layout own = plan == nullptr ? Layout::planar : plan->layout;
    const std::int64_t first = plan == nullptr || plan->has_batch_axis ? 1 : 0;
    std::string axes = "None";
    if (layout.value_or(own) != own && (plan != nullptr || last >= 2)) {
      axes = own == Layout::planar ? fmt::format("({}, {})", first, last)
                                   : fmt::format("({}, {})", last, first);
    }
    std::optional<Plan> moved = plan == nullptr ? std::nullopt : std::optional(*plan);
    if (moved) moved->layout = layout.value_or(own);
    return fmt::format("    ({}, {}, {}),\n", layout ? python_string(name(*layout)) : "None", axes,
                       python_value(moved ? plan_to_json(*moved) : Json()));
  };
  std::string text =
      "# A layout, where the channel axis moves from and to for it, and the plan.\nLAYOUTS = [\n";
  if (exhibit.layouts.empty()) text += request(std::nullopt);
  const bool takes_planar = std::ranges::count(exhibit.layouts, Layout::planar) > 0;
  for (const Layout layout : exhibit.layouts) {
    if (plan != nullptr || layout == Layout::planar || !takes_planar) text += request(layout);
  }
  return text + "]\n";
}

std::string python_question(const Exhibit& exhibit) {
  const Case& question = exhibit.question;
  const bool is_users = exhibit.callee == Callee::program || exhibit.callee == Callee::function;
  std::string text;
  if (is_users) {
    text = fmt::format("TARGET = {}\nOPSET = {}\nDTYPE = \"{}\"\n", python_string(exhibit.argument),
                       python_string(to_string(question.opset)), name(question.input.type()));
  } else if (question.opset.family == "onnx") {
    text = fmt::format("OPSET_VERSION, IR_VERSION = {}, {}\n", question.opset.version,
                       onnx_ir_version(question.opset.version));
    if (exhibit.callee == Callee::openvino) text += "WEIGHTS = b\"\"\n";
  }
  if (is_users || question.opset.family != "openvino") {
    Json attributes = Json::object();
    for (const auto& [name, attribute] : question.attributes) attributes[name] = to_json(attribute);
    text += fmt::format("OP = {}\nATTRIBUTES = {}\n", python_string(question.op),
                        python_value(is_users ? attributes : typed_attributes(question)));
  } else {
    text += python_ir(exhibit);
  }
  text += fmt::format("WANTS_INDICES = {}\n{}PATHS = {}\n", python_flag(question.indices),
                      python_input(question.input), python_value(exhibit.paths));
  return is_users ? text + python_requests(exhibit) : text;
}

std::string python_element(const RightElement& element, ElementType type, bool has_index) {
  std::vector<std::string> also;
  for (const Leeway& leeway : element.also) {
    const std::string indices =
        leeway.takes_any_index() ? ""
                                 : fmt::format(", {}, {}", leeway.first_index, leeway.last_index);
    also.push_back(fmt::format("({}, {}{})", element_text(type, leeway.low),
                               element_text(type, leeway.high), indices));
  }
  return fmt::format("        ({}, {}, {}, [{}]),\n", element.position,
                     element_text(type, element.value),
                     has_index ? std::to_string(element.index) : "None", joined(also));
}

std::string python_right_answers(const Exhibit& exhibit, const RightAnswers& right) {
  std::string text =
      "# For each reading of the specification: its name, the output's shape and its elements. An\n"
      "# element has a flat position, a value, an index, and what else is right there for rounding "
      "or\n"
      "# an open rule: (lowest value, highest value), and perhaps (..., first index, last index).\n"
      "RIGHT_OUTPUTS = [\n";
  if (right.outputs.empty()) {
    text = comment("#", "The case is invalid: " + exhibit.lowering->violation->why) +
           "RIGHT_OUTPUTS = [\n";
  }
  for (const RightOutputs& outputs : right.outputs) {
    text +=
        fmt::format("    ({}, {}, [\n", python_string(outputs.reading), to_string(outputs.shape));
    for (const RightElement& element : outputs.elements)
      text += python_element(element, exhibit.question.input.type(), right.index_type.has_value());
    text += "    ]),\n";
  }
  const FailureKind kind = exhibit.finding.kind;
  return text + fmt::format(
                    "]\nINDEX_TYPE = {}\nREFUSAL_IS_RIGHT = {}\nANY_OUTPUT_IS_RIGHT = {}\n"
                    "MOST_SECONDS, MOST_MEBIBYTES = {}, {}\n",
                    right.index_type ? numpy_type(*right.index_type) : "None",
                    python_flag(right.refusal), python_flag(right.any_outputs),
                    kind == FailureKind::timeout ? real_literal(exhibit.timeout) : "None",
                    kind == FailureKind::memory ? real_literal(exhibit.memory) : "None");
}

}  // namespace

bool has_script(const Exhibit& exhibit) {
  // torch's Python has code of its own for an infinite norm, which libtorch's C++ lacks.
  const auto norm = exhibit.question.attributes.find("norm_type");
  if (exhibit.callee == Callee::torch && norm != exhibit.question.attributes.end() &&
      !norm->second.is_list && std::isinf(as_real(norm->second.items.front()).value_or(0)))
    return false;
  return exhibit.lowering && exhibit.callee != Callee::none && exhibit.callee != Callee::plugin;
}

std::string python_script(const Exhibit& exhibit, const RightAnswers& right) {
  // Python looks for the name of an encoding in the first two lines, so they hold no one's text.
  std::string head = "#!/usr/bin/env python3\n# Written by poolcheck, and does not need it.\n#\n";
  for (const std::string& sentence : exhibit.description()) head += comment("#", sentence);
  head += "#\n#     " + pip_command(exhibit) + "\n#     python3 reproduce.py";
  if (exhibit.callee == Callee::program || exhibit.callee == Callee::function) {
    head += exhibit.callee == Callee::program ? " [COMMAND]" : " [FILE:FUNCTION]";
    head += "    # from the folder in which poolcheck ran";
  }
  head +=
      "\n#\n# Exit status: 0 for a right answer, 2 if it cannot be tried, any other for the "
      "fault.\n";
  return joined_script(exhibit, head,
                       python_question(exhibit) + '\n' + python_right_answers(exhibit, right));
}

}  // namespace poolcheck::reports
