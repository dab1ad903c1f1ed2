#include <onnx/onnx_pb.h>
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "contestant.hpp"
#include "peer_geometry.hpp"
#include "poolcheck/formats/onnx_model.hpp"

namespace poolcheck::bench {
namespace {

/// The last before AveragePool got dilations, and with them a slower kernel.
constexpr int kFastOpset = 17;
constexpr int kOpsetWithDilations = 19;
constexpr int kOpsetWithBf16 = 22;

Shape batched_shape(Plan plan, Layout layout, Shape (*shape_of)(const Plan&)) {
  plan.has_batch_axis = true;
  plan.layout = layout;
  return shape_of(plan);
}

/// `ops` are those for a maximum, an average and a norm.
Case node_for(const Plan& plan, const std::array<const char*, 3>& ops, Layout layout) {
  return {.opset = {"onnx", kFastOpset},
          .op = ops.at(static_cast<std::size_t>(plan.reduction)),
          .indices = plan.indices.has_value(),
          .input = Tensor(plan.type, batched_shape(plan, layout, input_shape))};
}

Case pool_node(const Plan& plan) {
  const bool global = is_global(plan) && !plan.indices && is_float(plan.type);
  Case node = global ? node_for(plan, {"GlobalMaxPool", "GlobalAveragePool", "GlobalLpPool"},
                                Layout::planar)
                     : node_for(plan, {"MaxPool", "AveragePool", "LpPool"}, Layout::planar);
  if (plan.type == ElementType::bf16) node.opset.version = kOpsetWithBf16;
  Attributes& attributes = node.attributes;
  if (plan.reduction == Reduction::lp) {
    if (plan.p != std::trunc(plan.p)) throw CannotRun("its p is an integer");
    attributes["p"] = Attribute::scalar(plan.p);
  }
  if (global) return node;
  const SlidingWindows windows(plan);
  Shape pads = windows.pad_begin;
  pads.insert(pads.end(), windows.pad_end.begin(), windows.pad_end.end());
  attributes["kernel_shape"] = Attribute::list(windows.kernel);
  attributes["strides"] = Attribute::list(windows.stride);
  attributes["pads"] = Attribute::list(pads);
  if (windows.rounds_up()) attributes["ceil_mode"] = Attribute::scalar(true);
  if (windows.is_dilated()) attributes["dilations"] = Attribute::list(windows.dilation);
  if (plan.reduction == Reduction::average)
    attributes["count_include_pad"] = Attribute::scalar(counts_padding(plan));
  if ((plan.reduction != Reduction::maximum && windows.is_dilated()) ||
      (plan.reduction == Reduction::lp && windows.rounds_up())) {
    node.opset.version = std::max(node.opset.version, kOpsetWithDilations);
  }
  return node;
}

void add_transpose(onnx::GraphProto& graph, const std::string& from, const std::string& to,
                   const Shape& order) {
  onnx::NodeProto& node = *graph.add_node();
  node.set_op_type("Transpose");
  node.add_input(from);
  node.add_output(to);
  onnx::AttributeProto& permutation = *node.add_attribute();
  permutation.set_name("perm");
  permutation.set_type(onnx::AttributeProto::INTS);
  for (const std::int64_t axis : order) permutation.add_ints(axis);
}

/// ONNX pools are planar. In channels-last the pool stands between transposes, as converters write
/// it, and ONNX Runtime fuses them where it has a kernel for that.
std::string pool_model(const Plan& plan) {
  std::string planar = onnx_model(pool_node(plan));
  if (plan.layout == Layout::planar) return planar;
  onnx::ModelProto model;
  if (!model.ParseFromString(planar)) throw std::logic_error("an ONNX model does not read back");
  onnx::GraphProto& graph = *model.mutable_graph();
  const Shape shape = batched_shape(plan, plan.layout, input_shape);
  auto& sizes = *graph.mutable_input(0)->mutable_type()->mutable_tensor_type()->mutable_shape();
  for (int axis = 0; axis < sizes.dim_size(); ++axis)
    sizes.mutable_dim(axis)->set_dim_value(shape[axis]);

  Shape to_planar(shape.size());
  std::iota(to_planar.begin(), to_planar.end(), 0);
  Shape to_channels_last = to_planar;
  std::rotate(to_planar.begin() + 1, to_planar.end() - 1, to_planar.end());
  std::rotate(to_channels_last.begin() + 1, to_channels_last.begin() + 2, to_channels_last.end());
  onnx::NodeProto& pool = *graph.mutable_node(0);
  pool.set_input(0, "planar x");
  add_transpose(graph, "x", "planar x", to_planar);
  graph.mutable_node()->SwapElements(0, 1);
  for (std::string& output : *pool.mutable_output()) {
    add_transpose(graph, "planar " + output, output, to_channels_last);
    output.insert(0, "planar ");
  }
  return model.SerializeAsString();
}

std::string reduction_model(const Plan& plan) {
  Case node = node_for(plan, {"ReduceMax", "ReduceMean", "ReduceL2"}, plan.layout);
  Shape axes(plan.axes.size());
  std::iota(axes.begin(), axes.end(), plan.layout == Layout::planar ? 2 : 1);
  node.attributes["axes"] = Attribute::list(axes);
  return onnx_model(node);
}

Ort::Env& runtime_environment() {
  static Ort::Env environment = [] {
    // Recent releases upload events, the first before the API can turn them off.
    ::setenv("ORT_DISABLE_TELEMETRY", "1", 1);
    Ort::Env created(ORT_LOGGING_LEVEL_FATAL, "poolcheck");
    created.DisableTelemetryEvents();
    return created;
  }();
  return environment;
}

/// A session bound to the problem's buffers. Its threads spin between runs, and end with it.
class BoundSession {
 public:
  BoundSession(const Problem& problem, const std::string& model, const Ort::SessionOptions& options)
      : session_(runtime_environment(), model.data(), model.size(), options), binding_(session_) {
    const Plan& plan = problem.plan();
    const auto value = [&](std::span<std::byte> bytes, ElementType type, auto shape_of) {
      const Shape shape = batched_shape(plan, plan.layout, shape_of);
      return Ort::Value::CreateTensor(
          Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault), bytes.data(),
          element_count(shape).value() * traits(type).bytes, shape.data(), shape.size(),
          static_cast<ONNXTensorElementDataType>(onnx_type_code(type)));
    };
    binding_.BindInput("x", value(problem.input(), plan.type, input_shape));
    binding_.BindOutput("y", value(problem.output(), plan.type, output_shape));
    if (plan.indices)
      binding_.BindOutput("indices", value(problem.indices(), ElementType::i64, output_shape));
  }

  void run() { session_.Run(run_options_, binding_); }

 private:
  Ort::Session session_;
  Ort::IoBinding binding_;
  Ort::RunOptions run_options_;
};

Prepared prepare_session(const Problem& problem, const std::string& model, bool optimises,
                         int threads) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(threads);
  options.SetGraphOptimizationLevel(optimises ? ORT_ENABLE_ALL : ORT_DISABLE_ALL);
  const auto session = std::make_shared<BoundSession>(problem, model, options);
  const auto collect = [&problem] {
    if (!problem.plan().indices) return;
    const auto* indices = reinterpret_cast<const std::int64_t*>(problem.indices().data());
    const std::int64_t plane = plane_size(problem.plan(), &Axis::input);
    problem.number_indices(
        [=](std::int64_t element, std::int64_t) { return indices[element] % plane; });
  };
  return {[session] { session->run(); }, collect};
}

std::vector<Form> onnxruntime_forms(const Problem& problem, int threads) {
  const Plan& plan = problem.plan();
  std::vector<Form> forms;
  const auto add = [&](const char* name, const std::string& model, bool optimises) {
    forms.push_back(
        {name, [=, &problem] { return prepare_session(problem, model, optimises, threads); }});
  };
  const std::string pool = pool_model(plan);
  add("pool, optimised", pool, true);
  add("pool, not optimised", pool, false);
  if (is_global(plan) && !plan.indices && (plan.reduction != Reduction::lp || plan.p == 2))
    add("reduction", reduction_model(plan), true);
  return forms;
}

}  // namespace

Contestant onnxruntime_contestant() {
  runtime_environment();
  return {"onnxruntime", Role::peer, Ort::GetVersionString(), onnxruntime_forms};
}

}  // namespace poolcheck::bench
