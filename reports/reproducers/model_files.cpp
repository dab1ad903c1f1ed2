#include <fmt/format.h>

#include <algorithm>

#include "poolcheck/formats/onnx_model.hpp"
#include "poolcheck/formats/openvino_ir.hpp"
#include "poolcheck/reference/evaluation.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reports/lean_json.hpp"
#include "poolcheck/reports/reproducers/writers.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

/// Version 1 of NumPy's format, which OpenVINO's benchmark_app reads. NumPy has no bf16, so that is
/// stored as its bits.
std::string npy_file(const Tensor& tensor) {
  const ElementType type = tensor.type();
  char kind = is_float(type) ? 'f' : 'i';
  if (type == ElementType::u8 || type == ElementType::bf16) kind = 'u';
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{})}}",
                                   traits(type).bytes == 1 ? '|' : '<', kind, traits(type).bytes,
                                   comma_separated(tensor.shape()), tensor.rank() == 1 ? "," : "");
  std::string start("\x93NUMPY\x01\x00", 8);
  constexpr std::size_t kAlignment = 64;
  while ((start.size() + 2 + header.size() + 1) % kAlignment != 0) header += ' ';
  header += '\n';
  start += {static_cast<char>(header.size() & 0xffU), static_cast<char>(header.size() >> 8U)};
  return start + header + bytes_of(tensor);
}

/// What the finding shows as expected, or the same with the indices that the model adds.
Outputs outputs_with_indices(const Exhibit& exhibit, const Case& modelled, const Outputs& shown) {
  const Lowering lowering = lower(modelled);
  std::optional<Outputs> principal;
  for (const Interpretation& interpretation : lowering.interpretations) {
    Outputs outputs = evaluate(interpretation.plan, modelled.input, exhibit.accumulation).principal;
    if (outputs.output == shown.output) return outputs;
    if (!principal) principal = std::move(outputs);
  }
  return principal.value_or(shown);
}

}  // namespace

std::vector<Reproducer> model_files(const Exhibit& exhibit, LongFiles long_files) {
  if (!has_model(exhibit.question)) return {};
  const bool is_runtime = exhibit.callee == Callee::onnxruntime ||
                          exhibit.callee == Callee::openvino || exhibit.callee == Callee::tract;
  const ModelForm form = model_form(exhibit.question, is_runtime ? exhibit.paths.front() : "");
  const bool is_onnx = form.question.opset.family == "onnx";

  std::vector<Reproducer> files;
  if (is_onnx) {
    files.push_back(
        {"ONNX model", "onnx/model.onnx", onnx_model(form.question, form.shapes), false});
  } else {
    const OpenVinoIr ir = openvino_ir(form.question, form.shapes);
    files.push_back({"OpenVINO IR", "openvino/model.xml", ir.xml, visible_text(ir.xml) == ir.xml});
    files.push_back({"Its weights", "openvino/model.bin", ir.weights, false});
  }

  const auto has_content = [&](const Tensor& tensor) {
    return long_files == LongFiles::filled || !is_long(tensor);
  };
  const auto add = [&](const char* label, const char* onnx_file, const char* name,
                       const Tensor& tensor) {
    Reproducer file{label,
                    is_onnx ? fmt::format("onnx/test_data_set_0/{}.pb", onnx_file)
                            : fmt::format("openvino/{}.npy", name),
                    "", false};
    if (has_content(tensor)) file.content = is_onnx ? onnx_tensor(tensor, name) : npy_file(tensor);
    files.push_back(std::move(file));
  };
  add("Its input", "input_0", "x", form.question.input);
  const auto* expected = std::get_if<Outputs>(&exhibit.finding.expected);
  if (expected == nullptr) return files;
  std::optional<Outputs> indexed;
  if (form.question.indices && !expected->indices && has_content(expected->output))
    expected = &indexed.emplace(outputs_with_indices(exhibit, form.question, *expected));
  add("Its expected output", "output_0", "y", expected->output);
  if (form.question.indices) {
    // Without indices the output is long, and so only named.
    add("Its expected indices", "output_1", "indices",
        expected->indices ? *expected->indices : expected->output);
  }
  return files;
}

}  // namespace poolcheck::reports
