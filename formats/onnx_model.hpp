#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "poolcheck/core/case.hpp"
#include "poolcheck/formats/model_shapes.hpp"

namespace poolcheck {

/// The bytes of an ONNX model with one node, from the input "x" to the output "y", and to
/// "indices" if the case asks for them. It holds no input values, and no output sizes.
///
/// Attributes are written as the case spells them, valid or not; null means absent. Throws
/// InputError for a case of another family, and for a list that no ONNX attribute can hold.
std::string onnx_model(const Case& question, ModelShapes shapes = ModelShapes::fixed);

/// The bytes of a TensorProto, as in the .pb files of a backend test.
std::string onnx_tensor(const Tensor& tensor, const std::string& name);

/// That of the ONNX release which brought the opset, as runtimes refuse any newer than their own.
std::int64_t onnx_ir_version(int opset);

/// The producer_name of onnx_model.
inline constexpr const char* kOnnxProducer = "poolcheck";

/// The value of TensorProto.DataType.
int onnx_type_code(ElementType type);
std::optional<ElementType> from_onnx_type_code(int code);

}  // namespace poolcheck
