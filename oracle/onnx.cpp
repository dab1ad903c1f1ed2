#include <limits>

#include "poolcheck/oracle/attribute_reader.hpp"
#include "poolcheck/oracle/families.hpp"

namespace poolcheck::oracle {
namespace {

/// The opsets in which a windowed operator gained these attributes.
struct Additions {
  int ceil_mode;
  int dilations;
};

Additions additions(Reduction reduction) {
  if (reduction == Reduction::maximum) return {.ceil_mode = 10, .dilations = 10};
  if (reduction == Reduction::average) return {.ceil_mode = 10, .dilations = 19};
  return {.ceil_mode = 18, .dilations = 18};
}

Reduction reduction_of(std::string_view op) {
  if (op == "MaxPool" || op == "GlobalMaxPool") return Reduction::maximum;
  if (op == "AveragePool" || op == "GlobalAveragePool") return Reduction::average;
  require(op == "LpPool" || op == "GlobalLpPool", "ONNX has no such operator");
  return Reduction::norm;
}

bool takes_type(const Case& question) {
  const ElementType type = question.input.type();
  if (type == ElementType::bf16) return since(question, 22);
  if (type == ElementType::i8 || type == ElementType::u8) {
    return question.op == "MaxPool" && since(question, 12);
  }
  return is_float(type);
}

double read_p(const Case& question, AttributeReader& reader) {
  if (since(question, 2)) {
    const std::int64_t p = reader.integer("p").value_or(2);
    require(p >= 1, "'p' must be at least 1");
    return static_cast<double>(p);
  }
  const auto p = static_cast<float>(reader.real("p").value_or(2));
  require(p > 0 && p <= std::numeric_limits<float>::max(), "'p' must be a positive, finite f32");
  return p;
}

Pooling read_windows(const Case& question, Reduction reduction, AttributeReader& reader) {
  Pooling pooling = pooling_over(question.input.shape(), reduction);
  const std::size_t rank = pooling.axes.size();
  const Additions added = additions(reduction);

  const Integers kernel = required(reader.list("kernel_shape", rank, 1), "kernel_shape");
  const auto strides = reader.list("strides", rank, 1);
  const auto pads = reader.list("pads", 2 * rank, 0);
  const auto dilations =
      since(question, added.dilations) ? reader.list("dilations", rank, 1) : std::nullopt;
  const bool ceil_mode =
      since(question, added.ceil_mode) && reader.flag("ceil_mode").value_or(false);
  const std::string_view auto_pad =
      reader.choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"},
                    AttributeReader::LetterCase::matters);
  require(!pads || auto_pad == "NOTSET", "'pads' cannot accompany 'auto_pad'");
  pooling.ceil = ceil_mode && auto_pad == "NOTSET";

  for (std::size_t i = 0; i < rank; ++i) {
    Axis& axis = pooling.axes[i];
    axis.kernel = kernel[i];
    if (strides) axis.stride = (*strides)[i];
    if (dilations) axis.dilation = (*dilations)[i];
    if (pads) {
      axis.pad_begin = (*pads)[i];
      axis.pad_end = (*pads)[rank + i];
    }
    if (auto_pad.starts_with("SAME")) {
      axis.pad_same(auto_pad == "SAME_LOWER");
    } else {
      axis.count_windows(pooling.ceil);
    }
    require(axis.windows >= 0, "an output size is negative");
    if (pooling.ceil) axis.drop_late_windows();
  }
  return pooling;
}

}  // namespace

Pooling read_onnx(const Case& question) {
  const Reduction reduction = reduction_of(question.op);
  require_type(takes_type(question));
  AttributeReader reader(question.attributes);
  Pooling pooling = question.op.starts_with("Global")
                        ? global_pooling(question.input.shape(), reduction)
                        : read_windows(question, reduction, reader);

  if (reduction == Reduction::norm) pooling.p = read_p(question, reader);
  if (question.op == "AveragePool" && since(question, 7) &&
      reader.flag("count_include_pad").value_or(false)) {
    pooling.divisor = Divisor::real_and_padding_taps;
  }
  if (question.op == "MaxPool" && since(question, 8)) {
    const Numbering numbering{.column_major = reader.flag("storage_order").value_or(false)};
    if (question.indices) pooling.indices = numbering;
  } else {
    refuse_indices(question);
  }
  reader.refuse_unread();
  return pooling;
}

}  // namespace poolcheck::oracle
