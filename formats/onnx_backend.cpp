#include "poolcheck/formats/onnx_backend.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/limits.hpp"
#include "poolcheck/formats/onnx_model.hpp"
#include "poolcheck/formats/reshape.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

/// The test is well formed, but is not a case. The message says why.
class NotACase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class Message>
Message read_message(const fs::path& path, std::string_view what) {
  std::ifstream file = open_regular_file(path, kMostModelBytes);
  Message message;
  if (!message.ParseFromIstream(&file) || message.ByteSizeLong() == 0) {
    throw InputError(
        fmt::format("{} is not an ONNX {}, or is cut short", in_quotes(path.string()), what));
  }
  return message;
}

ElementType element_type_of(const onnx::TensorProto& proto) {
  switch (proto.data_type()) {
    case onnx::TensorProto::DOUBLE: return ElementType::f64;
    case onnx::TensorProto::FLOAT: return ElementType::f32;
    case onnx::TensorProto::FLOAT16: return ElementType::f16;
    case onnx::TensorProto::BFLOAT16: return ElementType::bf16;
    case onnx::TensorProto::INT8: return ElementType::i8;
    case onnx::TensorProto::UINT8: return ElementType::u8;
    case onnx::TensorProto::INT32: return ElementType::i32;
    case onnx::TensorProto::INT64: return ElementType::i64;
    case onnx::TensorProto::UNDEFINED: throw InputError("a tensor has no element type");
    default:
      throw NotACase(
          fmt::format("ONNX element type {} is not one of poolcheck's", proto.data_type()));
  }
}

/// The low `width` bytes of each value, which is how ONNX keeps narrow types in its typed fields.
template <class Values>
std::string packed(const Values& values, std::size_t width) {
  std::string bytes;
  for (const auto& value : values) bytes.append(reinterpret_cast<const char*>(&value), width);
  return bytes;
}

std::string bytes_of(const onnx::TensorProto& proto, ElementType type) {
  if (proto.has_raw_data()) return proto.raw_data();
  const std::size_t width = traits(type).bytes;
  if (type == ElementType::f64) return packed(proto.double_data(), width);
  if (type == ElementType::f32) return packed(proto.float_data(), width);
  return type == ElementType::i64 ? packed(proto.int64_data(), width)
                                  : packed(proto.int32_data(), width);
}

Tensor tensor_of(const onnx::TensorProto& proto) {
  static_assert(std::endian::native == std::endian::little, "ONNX stores little-endian elements");
  if (proto.data_location() == onnx::TensorProto::EXTERNAL)
    throw NotACase("a tensor's data is in another file");
  const ElementType type = element_type_of(proto);
  const Shape shape(proto.dims().begin(), proto.dims().end());
  const std::string bytes = bytes_of(proto, type);
  const std::size_t width = traits(type).bytes;
  if (bytes.size() % width != 0 ||
      element_count(shape) != static_cast<std::int64_t>(bytes.size() / width)) {
    throw InputError(fmt::format("a tensor of {} and shape {} holds {} bytes", name(type),
                                 to_string(shape), bytes.size()));
  }
  checked_element_count(shape);
  Tensor tensor(type, shape);
  std::ranges::copy(std::as_bytes(std::span(bytes)), tensor.bytes().begin());
  return tensor;
}

Tensor read_tensor(const fs::path& path) {
  const auto proto = read_message<onnx::TensorProto>(path, "tensor");
  return at_place(printable(path.string()), [&] { return tensor_of(proto); });
}

Attribute attribute_of(const onnx::AttributeProto& proto) {
  if (proto.has_s() || proto.type() == onnx::AttributeProto::STRING)
    return Attribute::scalar(proto.s());
  if (proto.has_f() || proto.type() == onnx::AttributeProto::FLOAT)
    return Attribute::scalar(double{proto.f()});
  if (proto.has_i() || proto.type() == onnx::AttributeProto::INT)
    return Attribute::scalar(std::int64_t{proto.i()});
  Attribute list = Attribute::list({proto.ints().begin(), proto.ints().end()});
  for (const float real : proto.floats()) list.items.emplace_back(double{real});
  for (const std::string& text : proto.strings()) list.items.emplace_back(text);
  return list;
}

bool is_default_domain(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

bool is_pool(const onnx::NodeProto& node) {
  std::string_view op = node.op_type();
  if (op.starts_with("Global")) op.remove_prefix(std::strlen("Global"));
  return is_default_domain(node.domain()) &&
         (op == "MaxPool" || op == "AveragePool" || op == "LpPool");
}

/// 0 if the model should name one and does not.
int opset_version(const onnx::ModelProto& model) {
  for (const auto& import : model.opset_import()) {
    if (is_default_domain(import.domain()))
      return static_cast<int>(std::clamp<std::int64_t>(import.version(), 1, INT32_MAX));
  }
  // Models from before opsets import none.
  return model.ir_version() < 3 ? 1 : 0;
}

/// Follows one data set from the graph's input to its output.
class Folding {
 public:
  Folding(const onnx::ModelProto& model, const fs::path& data_set, BackendComparison comparison)
      : graph_(model.graph()), data_set_(data_set), comparison_(std::move(comparison)) {
    question_.opset = {"onnx", opset_version(model)};
    read_inputs();
    for (const onnx::NodeProto& node : graph_.node()) fold(node);
    // The reproducer of an invalid case has no output to store.
    if (model.producer_name() == kOnnxProducer && !fs::exists(data_set / "output_0.pb")) {
      question_.indices = !indices_.empty();
    } else {
      read_expected();
    }
  }

  StoredCase take() {
    return {std::move(question_), printable(data_set_.string()), std::move(comparison_)};
  }

 private:
  void read_inputs() {
    for (const auto& initializer : graph_.initializer())
      add_constant(initializer.name(), initializer);
    int number = 0;
    for (const auto& input : graph_.input()) {
      if (!known_.contains(input.name()))
        known_[input.name()] = read_tensor(data_set_ / fmt::format("input_{}.pb", number++));
    }
  }

  void add_constant(const std::string& name, const onnx::TensorProto& proto) {
    const std::string model = printable((data_set_.parent_path() / "model.onnx").string());
    known_[name] = at_place(model, [&] { return tensor_of(proto); });
  }

  const Tensor& known(const std::string& name) const {
    const auto found = known_.find(name);
    if (found == known_.end())
      throw NotACase(fmt::format("the value {} is not stored", in_quotes(name)));
    return found->second;
  }

  Shape argument_of(const onnx::NodeProto& node) const {
    Shape argument;
    if (node.input_size() > 1 && !node.input(1).empty()) {
      const Tensor& tensor = known(node.input(1));
      if (is_float(tensor.type()))
        throw NotACase(node.op_type() + " is given real numbers for a shape");
      for (const Number value : tensor.values())
        argument.push_back(static_cast<std::int64_t>(value));
    }
    for (const auto& attribute : node.attribute()) {
      if (attribute.name() == "axis") argument = {attribute.i()};
      if (attribute.name() == "axes" || attribute.name() == "shape")
        argument.assign(attribute.ints().begin(), attribute.ints().end());
    }
    return argument;
  }

  void fold(const onnx::NodeProto& node) {
    const std::string& op = node.op_type();
    if (op == "Constant" && node.output_size() == 1 && node.attribute_size() == 1 &&
        node.attribute(0).has_t()) {
      return add_constant(node.output(0), node.attribute(0).t());
    }
    const bool is_foldable = (is_shape_only(op) && is_default_domain(node.domain())) ||
                             (is_pool(node) && pooled_.empty());
    if (!is_foldable || node.input_size() == 0 || node.output_size() == 0) {
      throw NotACase(fmt::format("its {} node does more than change a shape", in_quotes(op)));
    }
    if (is_pool(node)) return take_pool(node);
    const auto reshape = [op, argument = argument_of(node)](const Shape& shape) {
      return reshaped(op, argument, shape);
    };
    if (node.input(0) == pooled_) {
      comparison_.reshapes.emplace_back(reshape);
      pooled_ = node.output(0);
    } else if (auto shape = reshape(known(node.input(0)).shape())) {
      known_[node.output(0)] = with_shape(known(node.input(0)), std::move(*shape));
    } else {
      throw NotACase(fmt::format("its {} node does not fit its input", op));
    }
  }

  void take_pool(const onnx::NodeProto& node) {
    question_.op = node.op_type();
    question_.input = known(node.input(0));
    for (const auto& attribute : node.attribute())
      question_.attributes[attribute.name()] = attribute_of(attribute);
    pooled_ = node.output(0);
    if (node.output_size() > 1) indices_ = node.output(1);
  }

  std::optional<Tensor> stored_output(const std::string& name) const {
    for (int number = 0; number < graph_.output_size(); ++number) {
      if (graph_.output(number).name() == name)
        return read_tensor(data_set_ / fmt::format("output_{}.pb", number));
    }
    return std::nullopt;
  }

  void read_expected() {
    auto output = stored_output(pooled_);
    if (!output) throw NotACase("its pool leads to no output of the graph");
    Outputs expected{std::move(*output), stored_output(indices_)};
    question_.indices = expected.indices.has_value();
    question_.expected = std::move(expected);
  }

  const onnx::GraphProto& graph_;
  const fs::path& data_set_;
  BackendComparison comparison_;
  Case question_;
  std::map<std::string, Tensor> known_;
  std::string pooled_;  ///< The name of the pool's output, as far as it has been followed.
  std::string indices_;
};

}  // namespace

void read_backend_test(const fs::path& folder, const BackendComparison& tolerances,
                       StoredCases& into) {
  const auto model = read_message<onnx::ModelProto>(folder / "model.onnx", "model");
  if (!model.has_graph())
    throw InputError(in_quotes((folder / "model.onnx").string()) +
                     " is not an ONNX model: it has no graph");
  if (std::ranges::none_of(model.graph().node(), is_pool)) {
    ++into.models_without_pool;
    return;
  }
  if (opset_version(model) == 0) {
    throw InputError(in_quotes((folder / "model.onnx").string()) +
                     " imports no ONNX opset; it may be cut short");
  }
  std::vector<fs::path> data_sets(fs::directory_iterator(folder), {});
  std::erase_if(data_sets, [](const fs::path& path) {
    return !path.filename().string().starts_with("test_data_set_");
  });
  std::ranges::sort(data_sets);
  if (data_sets.empty())
    into.skipped.push_back(printable(folder.string()) + ": it has no test_data_set_* folder");
  for (const fs::path& data_set : data_sets) {
    try {
      into.cases.push_back(Folding(model, data_set, tolerances).take());
      into.cases.back().value.name = data_set.parent_path().filename().string();
    } catch (const NotACase& reason) {
      into.skipped.push_back(printable(data_set.string()) + ": " + reason.what());
    }
  }
}

}  // namespace poolcheck
