#include "poolcheck/targets/native_runtimes/model_runtime.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "poolcheck/core/input_error.hpp"

namespace poolcheck::native {
namespace {

constexpr std::size_t kKeptCompilations = 16;

bool applies_to(const CodePath& path, const Case& question) {
  // In ONNX and OpenVINO alike, MaxPool has its second output from version 8.
  return !path.adds_indices ||
         (question.op == "MaxPool" && question.opset.version >= 8 && !question.indices);
}

}  // namespace

Answer RuntimeRefusal::answer() const {
  if (is_unimplemented_) return Unsupported{what()};
  return Invalid{what()};
}

ModelRuntime::ModelRuntime(std::vector<std::string> families, std::vector<CodePath> paths)
    : families_(std::move(families)), paths_(std::move(paths)) {}

std::vector<Reply> ModelRuntime::run(const Case& question) {
  if (std::ranges::count(families_, question.opset.family) == 0)
    return {{{}, Unsupported{fmt::format("it runs only {} cases", fmt::join(families_, " and "))}}};
  std::vector<Reply> replies;
  for (const CodePath& path : paths_) {
    if (applies_to(path, question)) add_reply(replies, path.name, answer(question, path));
  }
  return replies;
}

std::vector<Reply> ModelRuntime::run_path(const Case& question, const std::string& path) {
  const auto found = std::ranges::find(paths_, path, &CodePath::name);
  if (found == paths_.end() || !applies_to(*found, question) ||
      std::ranges::count(families_, question.opset.family) == 0)
    return run(question);
  return {{{path}, answer(question, *found)}};
}

Answer ModelRuntime::answer(const Case& question, const CodePath& path) {
  const Compilation& compilation = compilation_for(question, path);
  if (!compilation.model) return compilation.refusal;
  try {
    Outputs outputs = compilation.model->run(question.input);
    if (!question.indices) outputs.indices.reset();
    return outputs;
  } catch (const RuntimeRefusal& refusal) {
    recent_.pop_front();
    return refusal.answer();
  }
}

ModelRuntime::Compilation& ModelRuntime::compilation_for(const Case& question,
                                                         const CodePath& path) {
  Source source{question.opset,        question.op,
                question.attributes,   question.indices || path.adds_indices,
                question.input.type(), question.input.shape(),
                path.shapes,           path.optimizes};
  if (const auto kept = std::ranges::find(recent_, source, &Compilation::source);
      kept != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, kept);
    return recent_.front();
  }
  Case modelled = question;
  modelled.indices = source.indices;
  Compilation compilation{std::move(source)};
  try {
    compilation.model = compile(modelled, path);
  } catch (const RuntimeRefusal& refusal) {
    compilation.refusal = refusal.answer();
  } catch (const InputError& error) {
    compilation.refusal = Invalid{error.what()};
  }
  if (recent_.size() == kKeptCompilations) recent_.pop_back();
  return recent_.emplace_front(std::move(compilation));
}

Tensor copy_of(ElementType type, Shape shape, const void* data) {
  Tensor tensor(type, std::move(shape));
  std::copy_n(static_cast<const std::byte*>(data), tensor.bytes().size(), tensor.bytes().begin());
  return tensor;
}

}  // namespace poolcheck::native
