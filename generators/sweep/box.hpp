#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace poolcheck {

/// The sizes that a sweep gives to one axis, in every combination.
struct Box {
  /// Both ends included.
  struct Range {
    std::int64_t first = 0;
    std::int64_t last = 0;

    std::int64_t size() const { return last < first ? 0 : last - first + 1; }
    bool operator==(const Range&) const = default;
  };

  Range input{1, 12};
  Range kernel{1, 5};
  Range stride{1, 4};
  Range dilation{1, 3};
  Range pad{0, 4};      ///< Of each side.
  Range output{1, 12};  ///< Of adaptive pools.
  Range rank{1, 3};     ///< How many spatial axes a case has.

  bool operator==(const Box&) const = default;
};

/// Reads "input=1-16,kernel=3". Sizes that it leaves out keep their defaults. Throws InputError.
Box parse_box(std::string_view text);

/// Every size, as parse_box reads it.
std::string to_string(const Box& box);

}  // namespace poolcheck
