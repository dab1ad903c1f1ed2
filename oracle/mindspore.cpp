#include <algorithm>
#include <array>

#include "poolcheck/oracle/attribute_reader.hpp"
#include "poolcheck/oracle/families.hpp"

namespace poolcheck::oracle {
namespace {

constexpr std::int64_t kLargestPad = 50;

/// Height and width are the last two entries, in either format.
std::array<std::int64_t, 2> read_height_and_width(AttributeReader& reader, std::string_view name) {
  const auto values = reader.list_or_integer(name, 2);
  if (!values) return {1, 1};
  if (values->size() != 2 && values->size() != 4) refuse_attribute(name, "needs 2 or 4 entries");
  for (const std::int64_t value : *values) {
    if (value < 1) refuse_attribute(name, "must be positive");
  }
  return {(*values)[values->size() - 2], values->back()};
}

}  // namespace

Pooling read_mindspore(const Case& question) {
  require(question.op == "MaxPool" || question.op == "AvgPool", "MindSpore has no such operator");
  require_type(is_ieee_float(question.input.type()));
  refuse_indices(question);
  require(question.input.rank() == 4, "the input must have rank 4");

  AttributeReader reader(question.attributes);
  const auto kernel = read_height_and_width(reader, "kernel_size");
  const auto strides = read_height_and_width(reader, "strides");
  const std::string_view pad_mode = reader.choice("pad_mode", {"VALID", "SAME", "PAD"});
  const Integers pad = reader.list("pad", 4, 0).value_or(Integers(4));
  const bool ceil = reader.choice("round_mode", {"FLOOR", "CEIL"}) == "CEIL";
  const bool channels_last = reader.choice("format", {"NCHW", "NHWC"}) == "NHWC";
  reader.refuse_unread();

  const Shape& shape = question.input.shape();
  Pooling pooling =
      pooling_over(channels_last ? Shape{shape[0], shape[3], shape[1], shape[2]} : shape,
                   question.op == "MaxPool" ? Reduction::maximum : Reduction::average);
  pooling.channels_last = channels_last;
  pooling.ceil = ceil && pad_mode == "PAD";
  for (std::size_t i = 0; i < 2; ++i) {
    Axis& axis = pooling.axes[i];
    axis.kernel = kernel[i];
    axis.stride = strides[i];
    if (pad_mode == "SAME") {
      axis.pad_same(false);
    } else if (pad_mode == "VALID") {
      axis.count_windows(false);
      require(axis.windows >= 1, "the kernel is larger than the input");
    } else {
      axis.pad_begin = pad[2 * i];
      axis.pad_end = pad[(2 * i) + 1];
      require(std::max(axis.pad_begin, axis.pad_end) <= kLargestPad, "a pad is above 50");
      axis.count_windows(pooling.ceil);
      axis.windows = std::max<std::int64_t>(axis.windows, 1);
    }
  }
  return pooling;
}

}  // namespace poolcheck::oracle
