#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "poolcheck/generators/edits.hpp"

// What the lists of edits are built from.
namespace poolcheck {

Edit both(Edit first, Edit second);

/// Keeps `length` positions of one dimension, from `first` on.
Edit crop(std::int64_t dimension, std::int64_t first, std::int64_t length);

/// Removes a dimension of size 1, and if it is spatial its entries in the lists.
Edit remove_dimension(std::int64_t dimension);

/// Makes the windows of one axis trivial, counting axes from the last so that it fits any list.
Edit reset_axis(std::size_t from_last, std::size_t axes);

/// An integer among the attributes.
struct Entry {
  std::string attribute;
  std::size_t position;
  std::int64_t value;
};

/// Those that are not 0.
std::vector<Entry> entries_of(const Attributes& attributes);
Edit set_entry(const Entry& entry, std::int64_t value);

}  // namespace poolcheck
