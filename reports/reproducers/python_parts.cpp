#include "poolcheck/reports/reproducers/python_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>
#include <vector>

#include "poolcheck/reports/reproducers/literals.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::string_view kChecking =
#include "checking.py.inc"
    ;
constexpr std::string_view kOneNode =
#include "one_node.py.inc"
    ;
constexpr std::string_view kIrModels =
#include "ir_models.py.inc"
    ;
constexpr std::string_view kCallOnnxRuntime =
#include "call_onnxruntime.py.inc"
    ;
constexpr std::string_view kCallOpenVino =
#include "call_openvino.py.inc"
    ;
constexpr std::string_view kCallTorch =
#include "call_torch.py.inc"
    ;
constexpr std::string_view kCallEvaluator =
#include "call_evaluator.py.inc"
    ;
constexpr std::string_view kCallTract =
#include "call_tract.py.inc"
    ;
constexpr std::string_view kCallMindSpore =
#include "call_mindspore.py.inc"
    ;
constexpr std::string_view kEachLayout =
#include "each_layout.py.inc"
    ;
constexpr std::string_view kCallProgram =
#include "call_program.py.inc"
    ;
constexpr std::string_view kCallFunction =
#include "call_function.py.inc"
    ;
constexpr std::string_view kFunctionInterface =
#include "__init__.py.inc"
    ;

struct Recipe {
  std::string package;  ///< Of the runtime.
  std::vector<std::string_view> modules;
};

Recipe recipe_for(const Exhibit& exhibit) {
  switch (exhibit.callee) {
    case Callee::onnxruntime: return {"onnxruntime", {kOneNode, kCallOnnxRuntime}};
    case Callee::openvino:
      return {"openvino",
              {exhibit.question.opset.family == "onnx" ? kOneNode : kIrModels, kCallOpenVino}};
    case Callee::torch: return {"torch", {kCallTorch}};
    case Callee::onnx_reference: return {"onnx", {kOneNode, kCallEvaluator}};
    case Callee::tract: return {"tract", {kOneNode, kCallTract}};
    case Callee::mindspore: return {"mindspore", {kCallMindSpore}};
    case Callee::program: return {"", {kEachLayout, kCallProgram}};
    case Callee::function: return {"", {kFunctionInterface, kEachLayout, kCallFunction}};
    case Callee::plugin:
    case Callee::none: break;
  }
  return {};
}

/// Modules as one file: their imports come first, without those of one another.
class ScriptParts {
 public:
  void add_import(const std::string& line) {
    constexpr std::array kSiblings{"given",       "checking",     "one_node",
                                   "each_layout", "call_program", "poolcheck"};
    constexpr std::array kPackages{"numpy",    "ml_dtypes", "onnx",  "onnxruntime",
                                   "openvino", "torch",     "tract", "mindspore"};
    const std::size_t start = line.find(' ') + 1;
    const std::string module = line.substr(start, line.find_first_of(". ", start) - start);
    if (std::ranges::count(kSiblings, module) > 0 || module == "__future__") return;
    (std::ranges::count(kPackages, module) > 0 ? packages_ : standard_).insert(line);
  }

  void add_module(std::string_view source) {
    std::istringstream lines{std::string(source)};
    std::string body;
    bool is_in_import = false;
    for (std::string line; std::getline(lines, line);) {
      const bool is_preamble = line.starts_with(R"(""")") || line.starts_with("# mypy") ||
                               line.starts_with("__all__") || line.empty();
      if (!body.empty()) {
        body += line + '\n';
      } else if (is_in_import) {
        is_in_import = line != ")";
      } else if (line.starts_with("import ") || line.starts_with("from ")) {
        add_import(line);
        is_in_import = line.ends_with('(');
      } else if (!is_preamble) {
        body = line + '\n';
      }
    }
    bodies_ += "\n\n" + body;
  }

  std::string standard_imports() const { return listed(standard_, ""); }
  std::string package_imports() const { return listed(packages_, "    "); }
  const std::string& bodies() const { return bodies_; }

 private:
  static std::string listed(const std::set<std::string>& lines, std::string_view indent) {
    std::string text;
    for (const char* keyword : {"import", "from"}) {
      for (const std::string& line : lines) {
        if (line.starts_with(keyword)) text += fmt::format("{}{}\n", indent, line);
      }
    }
    return text;
  }

  std::set<std::string> standard_;
  std::set<std::string> packages_;
  std::string bodies_;
};

}  // namespace

std::string pip_command(const Exhibit& exhibit) {
  const Recipe recipe = recipe_for(exhibit);
  std::string command = "pip install ";
  if (!recipe.package.empty()) {
    const std::string release =
        exhibit.version.substr(0, exhibit.version.find_first_not_of("0123456789."));
    const bool is_release = !release.empty() && !release.ends_with('.');
    command += recipe.package + (is_release ? "==" + release : "") + " ";
  }
  if (recipe.package != "onnx" && std::ranges::count(recipe.modules, kOneNode) > 0)
    command += "onnx ";
  if (exhibit.question.input.type() == ElementType::bf16) command += "ml_dtypes ";
  return command + (exhibit.callee == Callee::mindspore ? "'numpy<2'" : "numpy");
}

std::string joined_script(const Exhibit& exhibit, const std::string& head,
                          const std::string& constants) {
  ScriptParts parts;
  for (const std::string_view module : recipe_for(exhibit).modules) parts.add_module(module);
  parts.add_module(kChecking);
  parts.add_import("from math import inf, nan");
  if (exhibit.question.input.type() == ElementType::bf16) parts.add_import("import ml_dtypes");
  if (input_form(exhibit.question.input) == InputForm::file)
    parts.add_import("from pathlib import Path");
  std::string settings;
  if (exhibit.callee == Callee::onnxruntime) {
    parts.add_import("import os");
    settings = "os.environ.setdefault(\"ORT_DISABLE_TELEMETRY\", \"1\")\n";
  }
  return fmt::format(
      "{}\nfrom __future__ import annotations\n\n{}\n{}try:\n{}except ImportError as error:\n"
      "    print(error, {}, sep=\"; \", file=sys.stderr)\n    sys.exit(2)\n\n{}{}",
      head, parts.standard_imports(), settings, parts.package_imports(),
      python_string("try: " + pip_command(exhibit)), constants, parts.bodies());
}

}  // namespace poolcheck::reports
