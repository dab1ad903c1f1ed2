#include "poolcheck/oracle/attribute_reader.hpp"
#include "poolcheck/oracle/families.hpp"

namespace poolcheck::oracle {
namespace {

ElementType read_index_type(AttributeReader& reader) {
  return reader.choice("index_element_type", {"i64", "i32"}) == "i64" ? ElementType::i64
                                                                      : ElementType::i32;
}

void read_adaptive(const Case& question, AttributeReader& reader, Pooling& pooling) {
  require(since(question, 8), "the adaptive pools came with opset 8");
  require_type(is_float(question.input.type()));
  const Integers sizes =
      required(reader.list("output_shape", pooling.axes.size(), 0), "output_shape");
  pooling.adaptive = true;
  for (std::size_t i = 0; i < sizes.size(); ++i) pooling.axes[i].windows = sizes[i];
}

void read_windows(const Case& question, AttributeReader& reader, Pooling& pooling) {
  const std::size_t rank = pooling.axes.size();
  const Integers kernel = required(reader.list("kernel", rank, 1), "kernel");
  const Integers strides = required(reader.list("strides", rank, 1), "strides");
  const auto pads_begin = reader.list("pads_begin", rank, 0);
  const auto pads_end = reader.list("pads_end", rank, 0);
  const bool has_dilations = since(question, pooling.reduction == Reduction::maximum ? 8 : 16);
  const auto dilations = has_dilations ? reader.list("dilations", rank, 1) : std::nullopt;
  const std::string_view auto_pad =
      reader.choice("auto_pad", {"explicit", "valid", "same_upper", "same_lower"});
  const std::string_view rounding = reader.choice("rounding_type", {"floor", "ceil", "ceil_torch"});
  require(rounding != "ceil_torch" || since(question, 14), "ceil_torch came with opset 14");
  const bool same = auto_pad.starts_with("same");
  pooling.ceil = rounding != "floor" && !same;

  for (std::size_t i = 0; i < rank; ++i) {
    Axis& axis = pooling.axes[i];
    axis.kernel = kernel[i];
    axis.stride = strides[i];
    if (dilations) axis.dilation = (*dilations)[i];
    if (pads_begin && auto_pad == "explicit") axis.pad_begin = (*pads_begin)[i];
    if (pads_end && auto_pad == "explicit") axis.pad_end = (*pads_end)[i];
    if (same) {
      axis.pad_same(auto_pad == "same_lower");
    } else {
      axis.count_windows(pooling.ceil);
    }
    require(axis.room() >= 0, "the dilated kernel is larger than the padded input");
    if (rounding == "ceil_torch" && axis.last_window_is_late()) --axis.windows;
  }
}

void read_divisor(AttributeReader& reader, Pooling& pooling) {
  const bool exclude_pad = reader.flag("exclude-pad").value_or(true);
  pooling.empty_average_is_zero = !exclude_pad;
  for (const Axis& axis : pooling.axes) {
    if (exclude_pad) {
      require(axis.pad_begin < axis.extent() && axis.pad_end < axis.extent(),
              "with 'exclude-pad' every pad must be smaller than the dilated kernel");
    } else if (axis.pad_begin != 0 || axis.pad_end != 0) {
      // One pad on any axis makes the overhang count on all of them.
      pooling.divisor = Divisor::whole_kernel;
    }
  }
}

std::int64_t read_first_axis(AttributeReader& reader, std::int64_t rank) {
  const std::int64_t axis = reader.integer("axis").value_or(0);
  require(axis >= -rank && axis < rank, "'axis' is not an axis of the input");
  return axis < 0 ? axis + rank : axis;
}

}  // namespace

Pooling read_openvino(const Case& question) {
  const bool is_maximum = question.op == "MaxPool" || question.op == "AdaptiveMaxPool";
  require(is_maximum || question.op == "AvgPool" || question.op == "AdaptiveAvgPool",
          "OpenVINO has no such operator");
  Pooling pooling =
      pooling_over(question.input.shape(), is_maximum ? Reduction::maximum : Reduction::average);
  require(pooling.axes.size() <= 3, "the input has more than three spatial axes");
  require(pooling.planes() > 0, "the batch or channel axis is empty");

  AttributeReader reader(question.attributes);
  if (question.op.starts_with("Adaptive")) {
    read_adaptive(question, reader, pooling);
  } else {
    read_windows(question, reader, pooling);
  }
  if (question.op == "AvgPool") read_divisor(reader, pooling);
  if (is_maximum && since(question, 8)) {
    const Numbering numbering{
        .type = read_index_type(reader),
        .first_axis = pooling.adaptive ? 2 : read_first_axis(reader, question.input.rank())};
    if (question.indices) pooling.indices = numbering;
  } else {
    refuse_indices(question);
  }
  reader.refuse_unread();
  return pooling;
}

}  // namespace poolcheck::oracle
