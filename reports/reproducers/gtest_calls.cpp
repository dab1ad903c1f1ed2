#include "poolcheck/reports/reproducers/gtest_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <set>

#include "poolcheck/formats/onnx_model.hpp"
#include "poolcheck/formats/openvino_ir.hpp"
#include "poolcheck/reports/reproducers/literals.hpp"
#include "poolcheck/reports/text.hpp"
#include "poolcheck/targets/plugin/c_views.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::string_view kOwnKernelCode =
#include "own_kernel.in.inc"
    ;
constexpr std::string_view kOnnxRuntimeCode =
#include "onnxruntime.in.inc"
    ;
constexpr std::string_view kOpenVinoCode =
#include "openvino.in.inc"
    ;
constexpr std::string_view kLibtorchCode =
#include "libtorch.in.inc"
    ;
constexpr std::string_view kPluginCode =
#include "plugin.in.inc"
    ;

std::string cpp_real(double value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
  return real_literal(value);
}

std::string cpp_scalar(const Scalar& item) {
  if (const auto* text = std::get_if<std::string>(&item)) return cpp_string(*text);
  if (const auto* flag = std::get_if<bool>(&item)) return *flag ? "true" : "false";
  if (const auto integer = as_integer(item)) return cpp_integer(*integer);
  return as_real(item) ? cpp_real(*as_real(item)) : "nullptr";
}

/// "kKernelShape"
std::string constant_name(std::string_view attribute) {
  std::string name = "k";
  bool starts_word = true;
  for (const char letter : attribute) {
    if (is_alphanumeric(letter))
      name += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = !is_alphanumeric(letter);
  }
  return name;
}

/// Those that C++ can hold. The comment above them has all.
std::string attribute_constants(const Attributes& attributes) {
  std::string text;
  std::set<std::string> names;
  for (const auto& [name, attribute] : attributes) {
    const bool is_usable =
        !attribute.is_list || std::ranges::all_of(attribute.items, [](const Scalar& item) {
          return as_integer(item).has_value();
        });
    if (!is_usable || !names.insert(constant_name(name)).second) continue;
    std::vector<std::string> items;
    items.reserve(attribute.items.size());
    for (const Scalar& item : attribute.items) items.push_back(cpp_scalar(item));
    text += attribute.is_list
                ? fmt::format("const Shape {}{{{}}};\n", constant_name(name), joined(items))
                : fmt::format("[[maybe_unused]] constexpr auto {} = {};\n", constant_name(name),
                              items[0]);
  }
  return text.empty() ? text : "namespace attributes {\n" + text + "}\n";
}

/// In pieces, and with its length, as it may hold null bytes.
std::string cpp_bytes(std::string_view bytes, bool is_text) {
  constexpr std::size_t kPiece = 32;
  if (bytes.empty()) return "{}";
  std::string text = "std::string(";
  for (std::size_t start = 0, end = 0; start < bytes.size(); start = end) {
    end = std::min(is_text ? bytes.find('\n', start) : start + kPiece - 1, bytes.size() - 1) + 1;
    text += "\n         " + cpp_string(bytes.substr(start, end - start));
  }
  return text + fmt::format(", {})", bytes.size());
}

std::string model_constants(const Exhibit& exhibit) {
  std::string text =
      "struct Model {\n  std::string path, bytes, weights;\n};\n\nconst std::vector<Model> "
      "kModels{\n";
  for (const std::string& path : exhibit.paths) {
    const ModelForm form = model_form(exhibit.question, path);
    const bool is_onnx = form.question.opset.family == "onnx";
    const OpenVinoIr model = is_onnx ? OpenVinoIr{onnx_model(form.question, form.shapes)}
                                     : openvino_ir(form.question, form.shapes);
    text += fmt::format("    {{{},\n     {},\n     {}}},\n", cpp_string(path),
                        cpp_bytes(model.xml, !is_onnx), cpp_bytes(model.weights, false));
  }
  return text + "};\n";
}

/// The call of a valid case, with all its arguments spelt out from the plan.
std::string torch_call(const Case& question, const Plan& plan) {
  const auto each = [&](std::int64_t Axis::* field) {
    std::vector<std::int64_t> sizes;
    sizes.reserve(plan.axes.size());
    for (const Axis& axis : plan.axes) sizes.push_back(axis.*field);
    return "{" + comma_separated(sizes) + "}";
  };
  const auto given = [&](std::string_view name, const char* absent) -> std::string {
    const auto found = question.attributes.find(name);
    return found == question.attributes.end() || found->second == Attribute::scalar({})
               ? absent
               : cpp_scalar(found->second.items.at(0));
  };
  const std::string& op = question.op;
  const std::string ceil_mode = given("ceil_mode", "false");
  if (op.starts_with("adaptive")) return fmt::format("at::{}(x, {})", op, each(&Axis::output));
  // The plan of an infinite norm is a maximum.
  if (op.starts_with("lp")) {
    const double norm = as_real(question.attributes.at("norm_type").items.at(0)).value();
    return fmt::format(
        "torch::nn::functional::{}(\n      x, torch::nn::LPPoolOptions<{}>({}, "
        "{}).stride({}).ceil_mode({}))",
        op, plan.axes.size(), cpp_real(norm), each(&Axis::kernel), each(&Axis::stride), ceil_mode);
  }
  const std::string window =
      joined({each(&Axis::kernel), each(&Axis::stride), each(&Axis::pad_begin)});
  if (plan.reduction == Reduction::maximum) {
    return fmt::format("at::{}{}(x, {}, {}, {})", op, question.indices ? "_with_indices" : "",
                       window, each(&Axis::dilation), ceil_mode);
  }
  return fmt::format("at::{}(x, {}, {}, {}{})", op, window, ceil_mode,
                     given("count_include_pad", "true"),
                     plan.axes.size() > 1 ? ", " + given("divisor_override", "{}") : "");
}

GtestCall libtorch_call(const Exhibit& exhibit) {
  constexpr std::array kScalarTypes{"Double", "Float", "Half", "BFloat16",
                                    "Char",   "Byte",  "Int",  "Long"};
  const Case& question = exhibit.question;
  const Plan& plan = *exhibit.plan();
  const bool is_pair = question.indices || question.op.starts_with("adaptive_max");
  std::vector<std::string> paths;
  paths.reserve(exhibit.paths.size());
  for (const std::string& path : exhibit.paths) paths.push_back(cpp_string(path));
  // All of ATen takes several times as long to compile.
  std::string header = "ATen/ops/" + question.op;
  header += question.indices && question.op.starts_with("max") ? "_with_indices.h" : ".h";
  return {
      {"ATen/core/Tensor.h", "ATen/ops/empty.h",
       question.op.starts_with("lp") ? "torch/nn/functional/pooling.h" : header},
      "-I \"$TORCH/include\" -I \"$TORCH/include/torch/csrc/api/include\" -L \"$TORCH/lib\" "
      "-ltorch_cpu -lc10",
      fmt::format(
          "constexpr at::ScalarType kScalarType = at::k{};\n"
          "const std::vector<std::string> kPaths{{{}}};\n\n"
          "std::tuple<at::Tensor, at::Tensor> pool(const at::Tensor& x) {{\n  return {}{}{};\n}}\n",
          kScalarTypes.at(static_cast<std::size_t>(plan.type)), joined(paths), is_pair ? "" : "{",
          torch_call(question, plan), is_pair ? "" : ", {}}"),
      kLibtorchCode};
}

std::string c_plan(const Plan* plan) {
  if (plan == nullptr) return "poolcheck_plan plan_in(poolcheck_layout) { return {}; }\n";
  const plugin::PlanView view(*plan);
  const poolcheck_plan& c = *view.get();
  std::string text =
      "poolcheck_plan plan_in(poolcheck_layout layout) {\n"
      "  // input, output, kernel, stride, dilation, pad_begin, pad_end, adaptive\n"
      "  static const poolcheck_axis axes[] = {\n";
  for (const Axis& axis : plan->axes) {
    text += fmt::format(
        "      {{{}}},\n",
        comma_separated({axis.input, axis.output, axis.kernel, axis.stride, axis.dilation,
                         axis.pad_begin, axis.pad_end, axis.adaptive ? 1 : 0}));
  }
  text += "  };\n  poolcheck_plan plan{};\n";
  const auto set = [&](std::string_view member, const auto& value) {
    text += fmt::format("  plan.{} = {};\n", member, value);
  };
  set("struct_size", "sizeof plan");
  set("dtype", "kType");
  set("layout", "layout");
  set("batch", c.batch);
  set("channels", c.channels);
  set("spatial_rank", c.spatial_rank);
  set("axes", "axes");
  set("reduction", c.reduction);
  set("divisor", c.divisor);
  set("fixed_divisor", cpp_integer(c.fixed_divisor));
  set("divisor_at_least_one", c.divisor_at_least_one);
  set("integer_rounding", c.integer_rounding);
  set("p", cpp_real(c.p));
  set("absolute", c.absolute);
  set("index_dtype", c.index_dtype);
  if (plan->indices) {
    text += fmt::format("  static const int64_t steps[] = {{{}}};\n",
                        comma_separated(plan->indices->axis_steps));
    set("index_batch_step", c.index_batch_step);
    set("index_channel_step", c.index_channel_step);
    set("index_axis_steps", "steps");
  }
  return text + "  return plan;\n}\n";
}

std::string c_case(const poolcheck_case& c) {
  std::string text = "poolcheck_case case_in(poolcheck_layout layout, const Shape& shape) {\n";
  std::string addresses;
  for (std::size_t number = 0; number < c.attribute_count; ++number) {
    const poolcheck_attribute& attribute = *c.attributes[number];
    // One item more than there are, as an array cannot be empty.
    const auto array = [&](const char* type, const char* stem, const auto* items, auto spell) {
      if (items == nullptr) return std::string("nullptr");
      text += fmt::format("  static const {} {}{}[] = {{", type, stem, number);
      for (std::size_t i = 0; i < attribute.count; ++i) text += spell(items[i]) + ", ";
      text += "{}};\n";
      return fmt::format("{}{}", stem, number);
    };
    const std::string ints = array("int64_t", "ints", attribute.ints, cpp_integer);
    const std::string ints_or_nulls =
        attribute.ints != nullptr ? ints
                                  : array("int64_t", "items", attribute.ints_or_nulls, cpp_integer);
    const std::string reals = array("double", "reals", attribute.reals, cpp_real);
    const std::string strings = array("char* const", "strings", attribute.strings, cpp_string);
    text += fmt::format(
        "  static const poolcheck_attribute a{0}{{sizeof a{0}, {1}, {2}, {3}, {4}, {5}, {6}, "
        "{7}}};\n",
        number, cpp_string(attribute.name), attribute.count, ints, reals, strings,
        attribute.is_list, ints_or_nulls);
    addresses += fmt::format("&a{}, ", number);
  }
  return text + fmt::format(
                    "  static const poolcheck_attribute* const all[] = {{{}nullptr}};\n"
                    "  return {{sizeof(poolcheck_case), {}, {}, {}, kWantsIndices, kType, layout,\n"
                    "          shape.size(), shape.data(), {}, all}};\n}}\n",
                    addresses, cpp_string(c.opset), cpp_string(c.op), c.opset_version,
                    c.attribute_count);
}

GtestCall plugin_call(const Exhibit& exhibit) {
  const Plan* plan = exhibit.plan();
  const Layout own = plan != nullptr ? plan->layout : Layout::planar;
  const auto constant = [](Layout layout) {
    return layout == Layout::planar ? "POOLCHECK_PLANAR" : "POOLCHECK_CHANNELS_LAST";
  };
  std::vector<std::string> layouts;
  layouts.reserve(exhibit.layouts.size());
  for (const Layout layout : exhibit.layouts) layouts.emplace_back(constant(layout));
  if (layouts.empty() || plan == nullptr) layouts = {constant(own)};
  const plugin::CaseView view(exhibit.question, own);
  return {{"poolcheck_plugin.h", "sys/mman.h", "list", "optional"},
          "-I FOLDER_OF_poolcheck_plugin.h THE_PLUGIN_OR_ITS_OBJECTS",
          fmt::format("constexpr poolcheck_dtype kType = {};\nconstexpr bool kHasBatchAxis = {};\n"
                      "constexpr poolcheck_layout kOwnLayout = {};\n"
                      "constexpr poolcheck_layout kLayouts[] = {{{}}};\n\n{}\n{}",
                      view.get()->dtype, plan == nullptr || plan->has_batch_axis, constant(own),
                      joined(layouts), c_plan(plan), c_case(*view.get())),
          kPluginCode};
}

}  // namespace

GtestCall gtest_call(const Exhibit& exhibit) {
  if (exhibit.callee == Callee::onnxruntime) {
    return {{"onnxruntime_cxx_api.h"},
            "-I FOLDER_OF_onnxruntime_cxx_api.h -lonnxruntime",
            model_constants(exhibit),
            kOnnxRuntimeCode};
  }
  if (exhibit.callee == Callee::openvino)
    return {{"openvino/runtime/core.hpp"}, "-lopenvino", model_constants(exhibit), kOpenVinoCode};
  if (exhibit.callee == Callee::torch && exhibit.plan() != nullptr) return libtorch_call(exhibit);
  if (exhibit.callee == Callee::plugin) return plugin_call(exhibit);
  return {{}, "YOUR_KERNEL", attribute_constants(exhibit.question.attributes), kOwnKernelCode};
}

}  // namespace poolcheck::reports
