#include <algorithm>
#include <set>
#include <utility>

#include "poolcheck/generators/basic_edits.hpp"
#include "poolcheck/generators/edits.hpp"
#include "poolcheck/generators/families/families.hpp"
#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

/// The most elements that an edit may give an input that it enlarges.
constexpr std::int64_t kLargestGrowth = 1 << 16;

/// Distinct values, for when a change of geometry moves the telling ones out of their window.
Edit refill(Number sign) {
  return [=](Case& question) {
    Tensor& input = question.input;
    const Number base = sign < 0 && input.type() == ElementType::u8 ? 101 : 0;
    for (std::int64_t index = 0; index < input.size(); ++index) {
      input.set(index, base + (sign * static_cast<Number>((index % 100) + 1)));
    }
  };
}

Edit resize(const Shape& shape) {
  return [=](Case& question) { question.input = Tensor(question.input.type(), shape); };
}

/// Most faults that need several planes show with one image too.
void batch_to_channels(Case& question) {
  Shape shape = question.input.shape();
  std::swap(shape[0], shape[1]);
  question.input = Tensor(question.input.type(), shape, question.input.values());
}

void add_with_refills(std::vector<Edit>& edits, const Edit& edit) {
  edits.insert(edits.end(), {edit, both(edit, refill(1)), both(edit, refill(-1))});
}

Edit step_down(const Entry& entry) {
  return set_entry(entry, entry.value - (entry.value > 0 ? 1 : -1));
}

Edit set_pads(const Plan& plan) {
  return [=](Case& question) {
    speller_of(question.opset.family).set_pads(question.attributes, plan);
  };
}

void add_axis_edits(std::vector<Edit>& edits, const Case& question, const Plan& plan) {
  const std::int64_t last = question.input.rank() - (plan.layout == Layout::planar ? 1 : 2);
  for (std::size_t from_last = 0; from_last < plan.axes.size(); ++from_last) {
    const std::int64_t dimension = last - static_cast<std::int64_t>(from_last);
    const std::int64_t size = question.input.shape()[dimension];
    for (std::int64_t position = 0; position < std::min<std::int64_t>(size, 8); ++position) {
      edits.push_back(both(crop(dimension, position, 1), reset_axis(from_last, plan.axes.size())));
    }
  }
  edits.push_back(set_pads(plan));
}

void add_shape_edits(std::vector<Edit>& edits, const Shape& shape) {
  if (std::ranges::count(shape, 0) > 0) {
    Shape filled = shape;
    std::ranges::replace(filled, 0, 1);
    if (element_count(filled).value_or(INT64_MAX) <= kLargestGrowth)
      add_with_refills(edits, resize(filled));
  }
  if (shape.size() > 2 && shape[0] > 1 && shape[1] == 1) edits.emplace_back(batch_to_channels);
  for (std::int64_t dimension = 0; dimension < std::ssize(shape); ++dimension) {
    const std::int64_t size = shape[dimension];
    if (size == 1) edits.push_back(remove_dimension(dimension));
    // Besides halves: whole strides and vectors, whose removal keeps a remainder as it is.
    for (const std::int64_t length :
         std::set<std::int64_t>{1, 2, 3, size / 2, (size + 1) / 2, size - 16, size - 8, size - 4,
                                size - 3, size - 2, size - 1}) {
      if (length < 1 || length >= size) continue;
      add_with_refills(edits, crop(dimension, 0, length));
      edits.push_back(crop(dimension, size - length, length));
    }
  }
}

void add_attribute_edits(std::vector<Edit>& edits, const Case& question) {
  for (const auto& [name, attribute] : question.attributes) {
    edits.emplace_back([key = name](Case& changed) { changed.attributes.erase(key); });
    if (!attribute.is_list && std::holds_alternative<double>(attribute.items.front())) {
      for (const double p : {1.0, 2.0, 3.0}) {
        edits.emplace_back(
            [key = name, p](Case& changed) { changed.attributes[key] = Attribute::scalar(p); });
      }
    }
  }
  for (const Entry& entry : entries_of(question.attributes)) {
    for (const std::int64_t value : std::set<std::int64_t>{0, 1, 2, entry.value / 2})
      edits.push_back(set_entry(entry, value));
    edits.push_back(step_down(entry));
  }
}

/// A remainder or an exact fit often survives only if two numbers fall together.
void add_paired_edits(std::vector<Edit>& edits, const Case& question) {
  const std::vector<Entry> entries = entries_of(question.attributes);
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    for (std::int64_t dimension = 0; dimension < question.input.rank(); ++dimension) {
      const std::int64_t size = question.input.shape()[dimension];
      for (const std::int64_t loss : std::set<std::int64_t>{1, 2, 3, entry->value / 2}) {
        if (loss < 1 || loss >= size) continue;
        const Edit lower_entry =
            loss > 3 ? set_entry(*entry, entry->value - loss) : step_down(*entry);
        add_with_refills(edits, both(lower_entry, crop(dimension, 0, size - loss)));
        edits.push_back(both(lower_entry, crop(dimension, loss, size - loss)));
      }
    }
    for (auto other = entry + 1; other != entries.end(); ++other)
      edits.push_back(both(step_down(*entry), step_down(*other)));
  }
}

}  // namespace

std::vector<Edit> structure_edits(const Case& question) {
  std::vector<Edit> edits;
  add_shape_edits(edits, question.input.shape());
  if (const Lowering lowering = lower(question); !lowering.violation)
    add_axis_edits(edits, question, lowering.plan());
  add_attribute_edits(edits, question);
  edits.emplace_back([](Case& changed) { changed.indices = false; });
  add_with_refills(edits, [](Case& changed) {
    changed.input = Tensor(ElementType::f32, changed.input.shape(), changed.input.values());
  });
  add_paired_edits(edits, question);
  return edits;
}

std::vector<Edit> unpadding_edits(const Case& question) {
  const Lowering lowering = lower(question);
  if (lowering.violation || !(has_padding(lowering.plan()) || has_overhang(lowering.plan())))
    return {};
  Plan plan = lowering.plan();
  for (Axis& axis : plan.axes) {
    axis.input = ((std::max<std::int64_t>(axis.output, 1) - 1) * axis.stride) + extent(axis);
    axis.pad_begin = axis.pad_end = 0;
  }
  std::vector<Edit> edits;
  const Shape shape = input_shape(plan);
  if (element_count(shape).value_or(INT64_MAX) <= kLargestGrowth)
    add_with_refills(edits, both(set_pads(plan), resize(shape)));
  return edits;
}

}  // namespace poolcheck
