#pragma once

#include <onnx/onnx_pb.h>

#include <cstdint>
#include <filesystem>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/element_type.hpp"
#include "poolcheck/formats/models/input_shapes.hpp"

// The steps of reading an ONNX model, in their order.
namespace poolcheck::models {

/// The model without its large tensors' elements, which are never read, and without the paths of
/// external ones. Both kinds are marked as external. Throws InputError.
onnx::ModelProto read_without_weights(std::istream& file, std::int64_t bytes);

/// Where a pool stood before functions were inlined.
struct NodeOrigin {
  std::string scope;
  int opset_version = 0;  ///< Of the default domain. 0 if none is imported there.
};

struct Inlining {
  std::vector<NodeOrigin> origins;
  std::vector<std::string> uncalled_with_pools;  ///< Names of functions.

  /// Of a pool. Its doc_string holds its number, which lasts through shape inference.
  const NodeOrigin& origin_of(const onnx::NodeProto& node) const;
};

/// Replaces each call of a function of the model by its body, so that every call has shapes of its
/// own, and gives each node a name. Throws InputError for recursion and for growth without measure.
Inlining inline_functions(onnx::ModelProto& model);

/// Throws as fix_input_shapes does.
void set_input_shapes(onnx::GraphProto& graph, const std::vector<InputShape>& given);

/// Gives each Pad its amounts as a constant, where torch's exporter has left a chain of nodes that
/// reorders constant ones. ONNX's shape inference does not follow that, and loses every later size.
void fold_pad_amounts(onnx::ModelProto& model);

/// Adds what ONNX's shape inference finds, and says why if that stopped early. `program` does the
/// work, so that only a scan loads ONNX's operator schemas, and a crash in them is not ours.
std::optional<std::string> infer_shapes(onnx::ModelProto& model,
                                        const std::filesystem::path& program);

// What the steps share.

bool is_standard(const onnx::NodeProto& node);
bool is_standard_pool(const onnx::NodeProto& node);
const onnx::AttributeProto* find_attribute(const onnx::NodeProto& node, const std::string& name);
Attribute attribute_from(const onnx::AttributeProto& proto);
ModelShape shape_from(const onnx::TypeProto& type);
/// As poolcheck spells it, or else as ONNX does. Empty for UNDEFINED.
std::string type_name(std::int32_t onnx_type);
/// Nothing if they are external, or of a type that poolcheck lacks.
std::optional<std::vector<Number>> elements_of(const onnx::TensorProto& tensor);

}  // namespace poolcheck::models
