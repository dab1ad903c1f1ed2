#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/reproducers/gtest_calls.hpp"
#include "poolcheck/reports/reproducers/writers.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::string_view kGtestTypes =
#include "types.in.inc"
    ;
constexpr std::string_view kGtestChecking =
#include "checking.in.inc"
    ;

constexpr std::string_view kStoredBf16 = R"(// bf16 is the upper half of a float.
struct Stored {
  explicit Stored(float value) {
    std::uint32_t all;
    std::memcpy(&all, &value, sizeof all);
    bits = static_cast<std::uint16_t>(all >> 16);
  }
  explicit operator float() const {
    const std::uint32_t all = std::uint32_t{bits} << 16;
    float value;
    std::memcpy(&value, &all, sizeof value);
    return value;
  }
  std::uint16_t bits;
};
)";

std::string cpp_type(ElementType type) {
  if (is_float(type)) return type == ElementType::f64 ? "double" : "float";
  return fmt::format("std::{}int{}_t", type == ElementType::u8 ? "u" : "", 8 * traits(type).bytes);
}

std::string cpp_types(ElementType type, const RightAnswers& right) {
  std::string text =
      fmt::format("using Element = {};  // Holds a value of {}.\n", cpp_type(type), name(type));
  if (type == ElementType::bf16) {
    text += kStoredBf16;
  } else {
    text += fmt::format("using Stored = {};\n", type == ElementType::f16 ? "_Float16" : "Element");
  }
  return text +
         fmt::format("using Index = {};\n", cpp_type(right.index_type.value_or(ElementType::i64)));
}

std::string cpp_element(ElementType type, Number value) {
  if (std::isnan(value)) return "kNaN";
  if (std::isinf(value)) return value > 0 ? "kInf" : "-kInf";
  if (!is_float(type)) return cpp_integer(static_cast<std::int64_t>(value));
  std::string text = element_text(type, value);
  if (type == ElementType::f64 || text.find_first_of(".e") == std::string::npos) return text;
  return text + "f";
}

std::string cpp_input(const Tensor& input) {
  const ElementType type = input.type();
  const InputForm form = input_form(input);
  std::string text =
      fmt::format("const Shape kInputShape{{{}}};\n\nstd::vector<Element> input() {{\n",
                  comma_separated(input.shape()));
  if (form == InputForm::listed) {
    std::vector<std::string> values;
    for (const Number value : input.values()) values.push_back(cpp_element(type, value));
    return text + "  return " + bracketed("{", values, "}", "      ") + ";\n}\n";
  }
  text += fmt::format("  std::vector<Element> x({});\n", input.size());
  if (form == InputForm::sparse) {
    for (const std::int64_t at : non_zero_positions(input))
      text += fmt::format("  x[{}] = {};\n", at, cpp_element(type, input.at(at)));
    return text + "  return x;\n}\n";
  }
  return text + fmt::format(R"(  const std::string source = __FILE__;
  std::ifstream file(source.substr(0, source.rfind('/') + 1) + "{0}", std::ios::binary);
  for (Element& value : x) {{
    Stored stored(0);
    file.read(reinterpret_cast<char*>(&stored), sizeof stored);
    value = Element(stored);
  }}
  EXPECT_TRUE(file.good()) << "cannot read {0} beside " << source;
  return x;
}}
)",
                            kInputFile);
}

std::string cpp_right_element(const RightElement& element, ElementType type) {
  std::vector<std::string> also;
  for (const Leeway& leeway : element.also) {
    const std::string indices =
        leeway.takes_any_index() ? ""
                                 : fmt::format(", {}, {}", leeway.first_index, leeway.last_index);
    also.push_back(fmt::format("{{{}, {}{}}}", cpp_element(type, leeway.low),
                               cpp_element(type, leeway.high), indices));
  }
  return fmt::format("        {{{}, {}, {}, {{{}}}}},\n", element.position,
                     cpp_element(type, element.value), element.index, joined(also));
}

std::string cpp_right_answers(const Exhibit& exhibit, const RightAnswers& right) {
  std::string text = right.outputs.empty()
                         ? comment("//", "The case is invalid: " + exhibit.lowering->violation->why)
                         : "// One entry for each reading of the specification.\n";
  text += "const std::vector<RightOutputs> kRightOutputs{\n";
  for (const RightOutputs& outputs : right.outputs) {
    text += fmt::format("    {{{}, {{{}}}, {{\n", cpp_string(outputs.reading),
                        comma_separated(outputs.shape));
    for (const RightElement& element : outputs.elements)
      text += cpp_right_element(element, exhibit.question.input.type());
    text += "    }},\n";
  }
  const double seconds = exhibit.finding.kind == FailureKind::timeout ? exhibit.timeout : 0;
  return text + fmt::format(
                    "}};\nconstexpr bool kRefusalIsRight = {};\n"
                    "constexpr bool kAnyOutputIsRight = {};\n"
                    "constexpr unsigned kMostSeconds = {:.0f};  // 0 for no limit.\n",
                    right.refusal, right.any_outputs, std::min(std::ceil(seconds), 1e9));
}

std::string cpp_head(const Exhibit& exhibit, const GtestCall& call) {
  std::string text = "// Written by poolcheck, and does not need it.\n//\n";
  for (const std::string& sentence : exhibit.description()) text += comment("//", sentence);
  text += fmt::format("//\n//     c++ -std=c++20 {} {} -lgtest_main -lgtest && ./a.out\n\n",
                      kGtestFile, call.flags);
  std::vector<std::string> headers{"gtest/gtest.h"};
  headers.insert(headers.end(), call.headers.begin(), call.headers.end());
  headers.insert(headers.end(), {"unistd.h", "algorithm", "cmath", "cstdint", "cstring", "fstream",
                                 "limits", "sstream", "string", "vector"});
  for (const std::string& header : headers) text += "#include <" + header + ">\n";
  return text;
}

}  // namespace

std::string gtest_case(const Exhibit& exhibit, const RightAnswers& right) {
  const Case& question = exhibit.question;
  const GtestCall call = gtest_call(exhibit);
  std::string test_name = question.op + "Finding" + exhibit.finding.id;
  std::erase_if(test_name, [](char letter) { return !is_alphanumeric(letter); });
  std::string code(call.code);
  constexpr std::string_view kPlaceholder = "FINDING";
  code.replace(code.find(kPlaceholder), kPlaceholder.size(), test_name);

  Json attributes = Json::object();
  for (const auto& [name, value] : question.attributes) attributes[name] = to_json(value);
  return fmt::format(
      "{}\nnamespace {{\n\n{}{}\n// ---- The case ----\n\n{}constexpr bool kWantsIndices = "
      "{};\n{}\n{}\n{}\n{}\n{}\n}}  "
      "// namespace\n",
      cpp_head(exhibit, call), cpp_types(question.input.type(), right), kGtestTypes,
      comment("//", group_name(exhibit.finding) + " " + to_text(attributes)), question.indices,
      cpp_input(question.input), call.constants, cpp_right_answers(exhibit, right), kGtestChecking,
      code);
}

}  // namespace poolcheck::reports
