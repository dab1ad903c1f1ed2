#include "poolcheck/generators/basic_edits.hpp"

#include <algorithm>
#include <utility>

namespace poolcheck {

Edit both(Edit first, Edit second) {
  return [first = std::move(first), second = std::move(second)](Case& question) {
    first(question);
    second(question);
  };
}

Edit crop(std::int64_t dimension, std::int64_t first, std::int64_t length) {
  return [=](Case& question) {
    const Tensor& whole = question.input;
    Shape shape = whole.shape();
    const std::int64_t size = std::exchange(shape[dimension], length);
    const std::size_t slice =
        element_count(std::span(shape).subspan(dimension + 1)).value() * traits(whole.type()).bytes;
    Tensor part(whole.type(), shape);
    for (std::size_t from = first * slice, to = 0; to < part.bytes().size();
         from += size * slice, to += length * slice)
      std::ranges::copy(whole.bytes().subspan(from, length * slice), &part.bytes()[to]);
    question.input = std::move(part);
  };
}

Edit remove_dimension(std::int64_t dimension) {
  return [=](Case& question) {
    const std::int64_t axes = question.input.rank() - 2;
    const std::int64_t axis = dimension - 2;
    Shape shape = question.input.shape();
    shape.erase(shape.begin() + dimension);
    Tensor reshaped(question.input.type(), std::move(shape));
    std::ranges::copy(question.input.bytes(), reshaped.bytes().begin());
    question.input = std::move(reshaped);
    if (axis < 0) return;
    for (auto& [name, attribute] : question.attributes) {
      std::vector<Scalar>& items = attribute.items;
      if (std::ssize(items) == 2 * axes) items.erase(items.begin() + axes + axis);
      if (attribute.is_list && std::ssize(items) >= axes) items.erase(items.begin() + axis);
    }
  };
}

Edit reset_axis(std::size_t from_last, std::size_t axes) {
  return [=](Case& question) {
    for (auto& [name, attribute] : question.attributes) {
      const bool is_pad = name.starts_with("pad") && name != "pad_mode";
      std::vector<Scalar>& items = attribute.items;
      if (!attribute.is_list || items.size() < axes) continue;
      if (name == "pad" && items.size() == 2 * axes) {
        std::fill_n(items.end() - static_cast<std::ptrdiff_t>(2 * (from_last + 1)), 2,
                    std::int64_t{0});
        continue;
      }
      items[items.size() - 1 - from_last] = std::int64_t{is_pad ? 0 : 1};
      if (is_pad && items.size() == 2 * axes) items[axes - 1 - from_last] = std::int64_t{0};
    }
  };
}

std::vector<Entry> entries_of(const Attributes& attributes) {
  std::vector<Entry> entries;
  for (const auto& [name, attribute] : attributes) {
    for (std::size_t position = 0; position < attribute.items.size(); ++position) {
      const auto* value = std::get_if<std::int64_t>(&attribute.items[position]);
      if (value != nullptr && *value != 0) entries.push_back({name, position, *value});
    }
  }
  return entries;
}

Edit set_entry(const Entry& entry, std::int64_t value) {
  return [=](Case& question) {
    question.attributes.at(entry.attribute).items[entry.position] = value;
  };
}

}  // namespace poolcheck
