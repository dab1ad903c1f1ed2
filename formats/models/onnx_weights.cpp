#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/limits.hpp"
#include "poolcheck/formats/models/onnx.hpp"
#include "poolcheck/formats/models/readers.hpp"

// Protobuf's parser would hold every weight in memory, and says only that a file is bad, not where.
// So the fields that lead to tensors are followed here, and the parser gets what is left.
namespace poolcheck::models {
namespace {

using Attr = onnx::AttributeProto;
using TensorMessage = onnx::TensorProto;

/// Shapes, pads and axes, which shape inference reads, are far smaller.
constexpr std::int64_t kLargestKeptTensor = 4096;

enum class Message { model, function, graph, node, attribute, sparse_tensor, tensor };
enum class Wire : std::uint64_t { varint = 0, fixed64 = 1, bytes = 2, fixed32 = 5 };

struct Nesting {
  Message outer;
  std::uint64_t field;
  Message inner;
};

constexpr std::array<Nesting, 14> kNestings{{
    {Message::model, onnx::ModelProto::kGraphFieldNumber, Message::graph},
    {Message::model, onnx::ModelProto::kFunctionsFieldNumber, Message::function},
    {Message::function, onnx::FunctionProto::kNodeFieldNumber, Message::node},
    {Message::graph, onnx::GraphProto::kNodeFieldNumber, Message::node},
    {Message::graph, onnx::GraphProto::kInitializerFieldNumber, Message::tensor},
    {Message::graph, onnx::GraphProto::kSparseInitializerFieldNumber, Message::sparse_tensor},
    {Message::node, onnx::NodeProto::kAttributeFieldNumber, Message::attribute},
    {Message::attribute, Attr::kTFieldNumber, Message::tensor},
    {Message::attribute, Attr::kTensorsFieldNumber, Message::tensor},
    {Message::attribute, Attr::kGFieldNumber, Message::graph},
    {Message::attribute, Attr::kGraphsFieldNumber, Message::graph},
    {Message::attribute, Attr::kSparseTensorFieldNumber, Message::sparse_tensor},
    {Message::sparse_tensor, onnx::SparseTensorProto::kValuesFieldNumber, Message::tensor},
    {Message::sparse_tensor, onnx::SparseTensorProto::kIndicesFieldNumber, Message::tensor},
}};

void append_varint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  bytes += static_cast<char>(value);
}

bool is_left_out(Message message, std::uint64_t field, bool is_large) {
  if (message == Message::model) return field == onnx::ModelProto::kTrainingInfoFieldNumber;
  if (message != Message::tensor) return false;
  if (!is_large) return field == TensorMessage::kExternalDataFieldNumber;
  return field != TensorMessage::kNameFieldNumber && field != TensorMessage::kDimsFieldNumber &&
         field != TensorMessage::kDataTypeFieldNumber;
}

void check_kept_bytes(std::int64_t bytes) {
  if (bytes > kMostModelBytes)
    throw InputError("the model without its weights is past " + byte_limit_text(kMostModelBytes));
}

class WeightFilter {
 public:
  WeightFilter(std::istream& file, std::int64_t bytes) : file_(file), bytes_(bytes) {}

  /// What is kept of the message from here up to `end`, which lies in `graphs` graphs.
  std::string copy(Message message, std::int64_t end, int graphs) {
    if (message == Message::graph && ++graphs > kDeepestBody + 1)
      throw InputError(fmt::format("its subgraphs are nested more than {} deep", kDeepestBody));
    const bool is_large = end - position_ > kLargestKeptTensor;
    std::string kept;
    while (position_ < end) {
      const std::uint64_t tag = read_varint(end);
      if (tag >> 3U == 0) refuse("a field has the number 0");
      const std::size_t before = kept.size();
      const bool is_wanted = !is_left_out(message, tag >> 3U, is_large);
      append_varint(kept, tag);
      copy_value(message, tag, end, graphs, is_wanted, kept);
      if (!is_wanted) kept.resize(before);
      check_kept_bytes(std::ssize(kept));
    }
    if (message == Message::tensor && is_large) {
      append_varint(kept, std::uint64_t{TensorMessage::kDataLocationFieldNumber} << 3U);
      append_varint(kept, TensorMessage::EXTERNAL);
    }
    return kept;
  }

 private:
  void copy_value(Message message, std::uint64_t tag, std::int64_t end, int graphs, bool is_wanted,
                  std::string& kept) {
    const auto wire = static_cast<Wire>(tag & 7U);
    if (wire == Wire::varint) return append_varint(kept, read_varint(end));
    if (wire == Wire::fixed32 || wire == Wire::fixed64)
      return read_up_to(end_of(wire == Wire::fixed32 ? 4 : 8, end), kept);
    if (wire != Wire::bytes) refuse("a field is of no known kind");

    const std::int64_t value_end = end_of(read_varint(end), end);
    if (!is_wanted) {
      file_.seekg(position_ = value_end);
      return;
    }
    const auto* nesting = std::ranges::find_if(kNestings, [&](const Nesting& one) {
      return one.outer == message && one.field == tag >> 3U;
    });
    if (nesting == kNestings.end()) {
      append_varint(kept, static_cast<std::uint64_t>(value_end - position_));
      return read_up_to(value_end, kept);
    }
    const std::string inner = copy(nesting->inner, value_end, graphs);
    append_varint(kept, inner.size());
    kept += inner;
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("corrupt, or not an ONNX model: at byte {}, {}", position_, why));
  }

  /// Where `length` more bytes end, which must not be past `end`.
  std::int64_t end_of(std::uint64_t length, std::int64_t end) const {
    if (length <= static_cast<std::uint64_t>(end - position_))
      return position_ + static_cast<std::int64_t>(length);
    if (end < bytes_) refuse("a field is longer than the one that holds it");
    throw InputError(fmt::format(
        "the ONNX model is truncated: it has {} bytes, but the field at byte {} needs {} more",
        bytes_, position_, length - static_cast<std::uint64_t>(end - position_)));
  }

  std::uint64_t read_varint(std::int64_t end) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      position_ = end_of(1, end);
      const int byte = file_.rdbuf()->sbumpc();
      if (byte == std::istream::traits_type::eof()) refuse("the file cannot be read");
      value |= (static_cast<std::uint64_t>(byte) & 0x7fU) << shift;
      if (byte < 0x80) return value;
    }
    refuse("a number does not end");
  }

  void read_up_to(std::int64_t end, std::string& kept) {
    check_kept_bytes(std::ssize(kept) + (end - position_));
    const std::size_t before = kept.size();
    kept.resize(before + static_cast<std::size_t>(end - position_));
    if (!file_.read(&kept[before], end - position_)) refuse("the file cannot be read");
    position_ = end;
  }

  std::istream& file_;
  std::int64_t bytes_;
  std::int64_t position_ = 0;
};

}  // namespace

onnx::ModelProto read_without_weights(std::istream& file, std::int64_t bytes) {
  onnx::ModelProto model;
  if (!model.ParseFromString(WeightFilter(file, bytes).copy(Message::model, bytes, 0)))
    throw InputError("corrupt, or not an ONNX model: a field does not hold what ONNX puts there");
  if (!model.has_graph()) throw InputError("truncated, or not an ONNX model: it has no graph");
  // Models from before IR version 3 import none.
  if (model.opset_import().empty() && model.ir_version() >= 3)
    throw InputError("the ONNX model imports no opset; it may be truncated");
  if (model.opset_import().empty()) model.add_opset_import()->set_version(1);
  return model;
}

}  // namespace poolcheck::models
