#include "poolcheck/formats/models/ir_rules.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "poolcheck/formats/models/readers.hpp"

namespace poolcheck::models {
namespace {

using MaybeShape = std::optional<Shape>;

/// A layer whose first input has a known rank.
struct IrCall {
  const IrLayer& layer;
  const std::vector<IrValue>& inputs;

  const Shape& shape() const { return *inputs.front().shape; }
  std::int64_t rank() const { return std::ssize(shape()); }
  MaybeShape shape_of(std::size_t input) const {
    return input < inputs.size() ? inputs[input].shape : std::nullopt;
  }
  MaybeShape constant(std::size_t input) const {
    return input < inputs.size() ? whole_numbers(inputs[input].elements) : std::nullopt;
  }
  /// `axes` counted from the front, if all are among `count` axes.
  static MaybeShape normalised(MaybeShape axes, std::int64_t count) {
    if (!axes) return std::nullopt;
    for (std::int64_t& axis : *axes) {
      if (axis < -count || axis >= count) return std::nullopt;
      axis = (axis + count) % count;
    }
    return axes;
  }
  MaybeShape axes(std::size_t input) const { return normalised(constant(input), rank()); }
  MaybeShape axes_or_all(std::size_t input) const {
    if (input < inputs.size()) return axes(input);
    Shape all;
    for (std::int64_t axis = 0; axis < rank(); ++axis) all.push_back(axis);
    return all;
  }
  /// Of a list with an item for each spatial axis, which may be left out.
  std::int64_t item(const char* attribute, std::size_t axis, std::int64_t otherwise) const {
    const Shape values = layer.integers(attribute).value_or(Shape());
    return axis < values.size() ? values[axis] : otherwise;
  }
};

MaybeShape unchanged(const IrCall& call) { return call.shape(); }

MaybeShape broadcast(const IrCall& call) {
  Shape result;
  for (const IrValue& input : call.inputs) {
    // IR writes a scalar as it writes an unknown rank, which the output would have too.
    if (!input.shape && !call.layer.outputs.front().shape) return std::nullopt;
    const Shape shape = input.shape.value_or(Shape());
    if (shape.size() > result.size())
      result.insert(result.begin(), shape.size() - result.size(), 1);
    auto size = result.end() - std::ssize(shape);
    for (const std::int64_t other : shape) {
      if (*size == 1 || other > 1) *size = other;
      ++size;
    }
  }
  return result;
}

std::int64_t windows_along(const IrCall& call, std::size_t axis, std::int64_t kernel) {
  const std::int64_t size = call.shape()[axis + 2];
  const std::int64_t stride = call.item("strides", axis, 1);
  const std::string auto_pad = call.layer.word("auto_pad");
  const std::string rounding = call.layer.word("rounding_type");
  if (size == kOpenSize || kernel < 1 || stride < 1) return kOpenSize;
  if (auto_pad.starts_with("same")) return (size + stride - 1) / stride;
  const std::int64_t begin = auto_pad == "valid" ? 0 : call.item("pads_begin", axis, 0);
  const std::int64_t end = auto_pad == "valid" ? 0 : call.item("pads_end", axis, 0);
  const std::int64_t room =
      size + begin + end - ((kernel - 1) * call.item("dilations", axis, 1)) - 1;
  if (room < 0) return kOpenSize;
  const std::int64_t last = (room + (rounding.starts_with("ceil") ? stride - 1 : 0)) / stride;
  return rounding == "ceil_torch" && last * stride >= size + begin ? last : last + 1;
}

/// The last items of `kernel` are those of the spatial axes. The file states a convolution's C.
MaybeShape windowed(const IrCall& call, const MaybeShape& kernel, bool keeps_channels) {
  const std::int64_t count = call.rank() - 2;
  if (!kernel || count < 1 || std::ssize(*kernel) < count) return std::nullopt;
  Shape result{call.shape()[0], keeps_channels ? call.shape()[1] : kOpenSize};
  for (std::int64_t axis = 0; axis < count; ++axis)
    result.push_back(windows_along(call, axis, kernel->end()[axis - count]));
  return result;
}

MaybeShape pooled(const IrCall& call) {
  return windowed(call, call.layer.integers("kernel"), true);
}
MaybeShape convolved(const IrCall& call) { return windowed(call, call.shape_of(1), false); }

MaybeShape deconvolved(const IrCall& call) {
  const MaybeShape kernel = call.shape_of(1);
  const std::int64_t count = call.rank() - 2;
  if (!kernel || count < 1 || std::ssize(*kernel) < count || call.inputs.size() > 2 ||
      call.layer.word("auto_pad") != "explicit")
    return std::nullopt;
  Shape result{call.shape()[0], kOpenSize};
  for (std::int64_t axis = 0; axis < count; ++axis) {
    const std::int64_t size = call.shape()[axis + 2];
    const std::int64_t taps = kernel->end()[axis - count];
    const std::int64_t covered = ((size - 1) * call.item("strides", axis, 1)) +
                                 ((taps - 1) * call.item("dilations", axis, 1)) + 1;
    const std::int64_t cut = call.item("pads_begin", axis, 0) + call.item("pads_end", axis, 0) -
                             call.item("output_padding", axis, 0);
    result.push_back(size == kOpenSize || taps == kOpenSize ? kOpenSize : covered - cut);
  }
  return result;
}

MaybeShape adapted(const IrCall& call) {
  if (call.rank() < 3) return std::nullopt;
  Shape result = call.constant(1).value_or(Shape(call.rank() - 2, kOpenSize));
  result.insert(result.begin(), {call.shape()[0], call.shape()[1]});
  return result;
}

MaybeShape concatenated(const IrCall& call) {
  const MaybeShape axis = IrCall::normalised(call.layer.integers("axis"), call.rank());
  if (!axis || axis->size() != 1) return std::nullopt;
  Shape result = call.shape();
  std::int64_t total = 0;
  for (const IrValue& input : call.inputs) {
    if (!input.shape || input.shape->size() != result.size()) return std::nullopt;
    const std::int64_t part = (*input.shape)[axis->front()];
    total = total == kOpenSize || part == kOpenSize ? kOpenSize : total + part;
    std::ranges::transform(result, *input.shape, result.begin(), std::ranges::max);
  }
  result[axis->front()] = total;
  return result;
}

MaybeShape padded(const IrCall& call) {
  const MaybeShape begins = call.constant(1);
  const MaybeShape ends = call.constant(2);
  Shape result = call.shape();
  if (!begins || !ends || begins->size() != result.size() || ends->size() != result.size())
    return std::nullopt;
  for (std::size_t axis = 0; axis < result.size(); ++axis) {
    if (result[axis] != kOpenSize) result[axis] += (*begins)[axis] + (*ends)[axis];
  }
  return result;
}

MaybeShape transposed(const IrCall& call) {
  MaybeShape order = call.axes(1);
  if (!order) return std::nullopt;
  for (std::int64_t& axis : *order) axis = call.shape()[axis];
  return order;
}

MaybeShape reshaped(const IrCall& call) {
  MaybeShape result = call.constant(1);
  if (!result) return std::nullopt;
  for (std::size_t axis = 0; axis < std::min(result->size(), call.shape().size()); ++axis) {
    if ((*result)[axis] == 0 && call.layer.word("special_zero") == "true")
      (*result)[axis] = call.shape()[axis];
  }
  const auto rest = std::ranges::find(*result, kOpenSize);
  if (rest == result->end()) return result;
  *rest = 1;
  const auto all = element_count(call.shape());
  const std::int64_t others = element_count(*result).value_or(0);
  *rest = all && others > 0 ? *all / others : kOpenSize;
  return result;
}

MaybeShape reduced(const IrCall& call) {
  const MaybeShape axes = call.axes(1);
  if (!axes) return std::nullopt;
  Shape result;
  for (std::int64_t axis = 0; axis < call.rank(); ++axis) {
    const bool is_reduced = std::ranges::count(*axes, axis) > 0;
    if (!is_reduced || call.layer.word("keep_dims") == "true")
      result.push_back(is_reduced ? 1 : call.shape()[axis]);
  }
  return result;
}

MaybeShape unsqueezed(const IrCall& call) {
  const MaybeShape given = call.constant(1);
  MaybeShape axes = IrCall::normalised(given, call.rank() + (given ? std::ssize(*given) : 0));
  if (!axes) return std::nullopt;
  std::ranges::sort(*axes);
  Shape result = call.shape();
  for (const std::int64_t axis : *axes)
    result.insert(result.begin() + std::min(axis, std::ssize(result)), 1);
  return result;
}

/// The file states the sizes of the parts along `axis`, unless that is open.
MaybeShape split(const IrCall& call) {
  const MaybeShape axis = call.axes(1);
  if (!axis || axis->size() != 1) return std::nullopt;
  Shape result = call.shape();
  result[axis->front()] = kOpenSize;
  return result;
}

MaybeShape gathered(const IrCall& call) {
  const MaybeShape axis = call.axes(2);
  const MaybeShape indices = call.shape_of(1);
  if (!axis || axis->size() != 1 || !indices || call.item("batch_dims", 0, 0) != 0)
    return std::nullopt;
  Shape result = call.shape();
  result.insert(result.erase(result.begin() + axis->front()), indices->begin(), indices->end());
  return result;
}

/// Version 4 takes sizes and scales, and version 11 only the one that it uses.
MaybeShape interpolated(const IrCall& call) {
  const bool has_both = call.layer.version == "opset4";
  const bool scales = call.layer.word("shape_calculation_mode") == "scales";
  const MaybeShape axes = call.axes_or_all(has_both ? 3 : 2);
  const std::size_t input = has_both && scales ? 2 : 1;
  if (call.layer.version == "opset1" || !axes || input >= call.inputs.size()) return std::nullopt;
  const auto& given = call.inputs[input].elements;
  Shape result = call.shape();
  for (std::int64_t axis = 0; axis < call.rank(); ++axis) {
    if (result[axis] != kOpenSize)
      result[axis] += call.item("pads_begin", axis, 0) + call.item("pads_end", axis, 0);
  }
  for (std::size_t at = 0; at < axes->size(); ++at) {
    std::int64_t& size = result[(*axes)[at]];
    const bool is_known = given && at < given->size() && (!scales || size != kOpenSize);
    const Number exact = is_known ? (*given)[at] * (scales ? size : 1) : kOpenSize;
    // Where a product is not whole, its size depends on how OpenVINO rounds it.
    size = whole_numbers(std::vector{exact}).value_or(Shape{kOpenSize}).front();
  }
  return result;
}

using ShapeRule = MaybeShape (*)(const IrCall&);

std::map<std::string, ShapeRule> shape_rules() {
  const std::initializer_list<std::pair<ShapeRule, const char*>> groups{
      {unchanged,
       "Abs BatchNormInference Ceiling Clamp Convert ConvertLike Cos Elu Erf Exp FakeConvert "
       "FakeQuantize Floor GRN Gelu GroupNormalization HSigmoid HSwish HardSigmoid Identity LRN "
       "Log "
       "LogSoftmax MVN Mish Negative NormalizeL2 PReLU ReLU Relu Round Selu ShuffleChannels "
       "Sigmoid "
       "Sign Sin SoftMax SoftPlus SoftSign Softmax Sqrt Swish Tanh"},
      {broadcast,
       "Add Divide Equal FloorMod Greater GreaterEqual Less LessEqual Maximum Minimum Mod Multiply "
       "NotEqual Power Select SquaredDifference Subtract"},
      {pooled, "AvgPool MaxPool"},
      {adapted, "AdaptiveAvgPool AdaptiveMaxPool"},
      {convolved, "BinaryConvolution Convolution GroupConvolution"},
      {deconvolved, "ConvolutionBackpropData GroupConvolutionBackpropData"},
      {reduced, "ReduceL1 ReduceL2 ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum Squeeze"},
      {split, "Split VariadicSplit"},
      {concatenated, "Concat"},
      {gathered, "Gather"},
      {interpolated, "Interpolate"},
      {padded, "Pad"},
      {reshaped, "Reshape"},
      {transposed, "Transpose"},
      {unsqueezed, "Unsqueeze"}};
  std::map<std::string, ShapeRule> rules;
  for (const auto& [rule, types] : groups) {
    std::istringstream words(types);
    for (std::string type; words >> type;) rules[type] = rule;
  }
  return rules;
}

}  // namespace

std::optional<Shape> ir_output_shape(const IrLayer& layer, const std::vector<IrValue>& inputs) {
  static const std::map<std::string, ShapeRule> kRules = shape_rules();
  const auto rule = kRules.find(layer.type);
  if (rule == kRules.end() || inputs.empty() || !inputs.front().shape) return std::nullopt;
  return rule->second({layer, inputs});
}

std::optional<std::vector<Number>> ir_output_elements(const IrLayer& layer,
                                                      const std::vector<IrValue>& inputs) {
  if (inputs.empty()) return std::nullopt;
  const IrValue& first = inputs.front();
  if (layer.type == "ShapeOf" && first.shape && element_count(*first.shape))
    return std::vector<Number>(first.shape->begin(), first.shape->end());
  if (layer.type == "Convert") {
    const bool keeps_values = layer.word("destination_type").starts_with('f');
    return keeps_values || whole_numbers(first.elements) ? first.elements : std::nullopt;
  }
  if (layer.type == "Reshape" || layer.type == "Squeeze" || layer.type == "Unsqueeze")
    return first.elements;
  if (!first.elements || !first.shape || first.shape->size() != 1) return std::nullopt;

  std::vector<Number> elements;
  if (layer.type == "Gather") {
    const auto indices =
        IrCall::normalised(IrCall{layer, inputs}.constant(1), std::ssize(*first.elements));
    if (!indices) return std::nullopt;
    for (const std::int64_t index : *indices) elements.push_back((*first.elements)[index]);
    return elements;
  }
  if (layer.type != "Concat") return std::nullopt;
  for (const IrValue& input : inputs) {
    if (!input.elements) return std::nullopt;
    elements.insert(elements.end(), input.elements->begin(), input.elements->end());
  }
  return elements;
}

}  // namespace poolcheck::models
