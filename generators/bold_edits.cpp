#include <algorithm>

#include "poolcheck/generators/basic_edits.hpp"
#include "poolcheck/generators/edits.hpp"
#include "poolcheck/generators/modes.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

/// 1, 2, 3, 5, 9, 17 and so on, below `size`. A fault that needs a size needs one just past a
/// vector, a block or a narrow integer, so the first rung that fails is mostly the least.
std::vector<std::int64_t> ladder_below(std::int64_t size, bool is_huge) {
  std::vector<std::int64_t> rungs;
  for (std::int64_t rung = 1; rung < size && rung < INT32_MAX;
       rung = std::max(rung + 1, (2 * rung) - 1))
    rungs.push_back(rung);
  if (is_huge && rungs.size() > 2) return {rungs.front(), rungs.back()};
  return rungs;
}

std::int64_t dimension_of(const Plan& plan, std::size_t axis) {
  return (plan.has_batch_axis ? 1 : 0) + (plan.layout == Layout::planar ? 1 : 0) +
         static_cast<std::int64_t>(axis);
}

/// Keeps the start of a dimension, or else its end.
void add_crops(std::vector<Edit>& edits, std::int64_t dimension, std::int64_t size,
               std::int64_t length) {
  if (length < 1 || length >= size) return;
  edits.push_back(crop(dimension, 0, length));
  edits.push_back(crop(dimension, size - length, length));
}

/// Fewer windows, with the same padding and the same input left over.
void add_window_crops(std::vector<Edit>& edits, std::int64_t dimension, const Axis& axis,
                      bool is_huge) {
  if (axis.adaptive || (axis.output == 1 && axis.kernel == axis.input)) {
    for (const std::int64_t length : ladder_below(axis.input, is_huge))
      add_crops(edits, dimension, axis.input, length);
    return;
  }
  for (const std::int64_t windows : ladder_below(axis.output, is_huge))
    add_crops(edits, dimension, axis.input, axis.input - ((axis.output - windows) * axis.stride));
}

/// `edit`, and then as much less input as keeps the number of windows that `plan` has.
Edit refitted(const Edit& edit, const Plan& plan, bool keeps_end) {
  return [=](Case& question) {
    edit(question);
    const Lowering lowering = lower(question);
    if (lowering.violation) return;
    const bool is_same =
        modes_of(question.attributes, operator_of(question.opset, question.op)).is_same();
    for (std::size_t i = 0; i < plan.axes.size(); ++i) {
      const Axis& before = plan.axes[i];
      const Axis& after = lowering.plan().axes[i];
      const std::int64_t strides = std::max<std::int64_t>(before.output - 1, 0);
      const auto needed = [&](const Axis& axis) {
        if (axis.adaptive)
          return axis.output * (before.input / std::max<std::int64_t>(before.output, 1));
        // What is left over past the last window is less than a stride.
        const std::int64_t leftover =
            std::min(std::max<std::int64_t>(room(before), 0) % before.stride, axis.stride - 1);
        return (strides * axis.stride) + leftover +
               (is_same ? 0 : extent(axis) - axis.pad_begin - axis.pad_end);
      };
      const std::int64_t length =
          std::max<std::int64_t>(before.input - needed(before) + needed(after), 1);
      if (length < before.input)
        crop(dimension_of(plan, i), keeps_end ? before.input - length : 0, length)(question);
    }
  };
}

/// A long pad needs a long kernel, so neither can fall alone.
Edit halve_long_entries(const std::vector<Entry>& entries) {
  return [=](Case& question) {
    for (const Entry& entry : entries) {
      if (entry.value > 4) set_entry(entry, entry.value / 2)(question);
    }
  };
}

}  // namespace

std::vector<Edit> bold_edits(const Case& question) {
  const Lowering lowering = lower(question);
  if (lowering.violation || question.input.size() == 0) return {};
  const Plan& plan = lowering.plan();
  const Shape& shape = question.input.shape();
  const std::size_t axes = plan.axes.size();
  const bool is_huge = question.input.size() > kHugeInput;
  std::vector<Edit> edits;
  for (std::int64_t dimension = 0; dimension < std::ssize(shape); ++dimension) {
    if (dimension >= dimension_of(plan, 0) && dimension < dimension_of(plan, axes)) continue;
    for (const std::int64_t length : ladder_below(shape[dimension], is_huge))
      add_crops(edits, dimension, shape[dimension], length);
  }
  for (std::size_t i = 0; i < axes; ++i) {
    const std::int64_t dimension = dimension_of(plan, i);
    const Edit reset = reset_axis(axes - 1 - i, axes);
    edits.push_back(both(crop(dimension, 0, 1), reset));
    edits.push_back(both(crop(dimension, shape[dimension] - 1, 1), reset));
    if (shape[dimension] == 1) edits.push_back(remove_dimension(dimension));
  }
  for (std::size_t i = 0; i < axes; ++i)
    add_window_crops(edits, dimension_of(plan, i), plan.axes[i], is_huge);

  edits.emplace_back([](Case& changed) { changed.indices = false; });
  for (const auto& [name, attribute] : question.attributes)
    edits.push_back(
        refitted([key = name](Case& changed) { changed.attributes.erase(key); }, plan, false));
  const std::vector<Entry> entries = entries_of(question.attributes);
  const auto add_refitted = [&](const Edit& edit) {
    edits.push_back(refitted(edit, plan, false));
    if (!is_huge) edits.push_back(refitted(edit, plan, true));
  };
  add_refitted(halve_long_entries(entries));
  for (const Entry& entry : entries) {
    for (const std::int64_t value : ladder_below(entry.value, is_huge))
      add_refitted(set_entry(entry, value));
  }
  return edits;
}

}  // namespace poolcheck
