#include "poolcheck/generators/sweep/box.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

struct BoxSide {
  std::string_view name;
  Box::Range Box::* range;
  Box::Range limits;
};

// The limits keep each case small enough for a naive target.
constexpr std::array kBoxSides{
    BoxSide{"input", &Box::input, {1, 256}},  BoxSide{"kernel", &Box::kernel, {1, 64}},
    BoxSide{"stride", &Box::stride, {1, 64}}, BoxSide{"dilation", &Box::dilation, {1, 64}},
    BoxSide{"pad", &Box::pad, {0, 64}},       BoxSide{"output", &Box::output, {1, 256}},
    BoxSide{"rank", &Box::rank, {1, 3}}};

/// A sweep tries each geometry in each mode before it starts, and keeps the numbers in memory.
constexpr std::int64_t kMostGeometries = 2'000'000;

std::string range_text(Box::Range range) {
  const std::string first = std::to_string(range.first);
  return range.size() == 1 ? first : first + "-" + std::to_string(range.last);
}

const BoxSide& side_named(std::string_view name) {
  std::vector<std::string> known;
  for (const BoxSide& side : kBoxSides) {
    if (side.name == name) return side;
    known.emplace_back(side.name);
  }
  throw InputError(unknown_name("size", name, known));
}

Box::Range parse_range(const BoxSide& side, std::string_view text) {
  const std::size_t dash = text.find('-');
  const auto first = parse_whole<std::int64_t>(text.substr(0, dash));
  const auto last =
      dash == std::string_view::npos ? first : parse_whole<std::int64_t>(text.substr(dash + 1));
  if (!first || !last || *first < side.limits.first || *first > *last || *last > side.limits.last) {
    throw InputError(std::string(side.name) + " takes a number or a rising range within " +
                     range_text(side.limits) + ", not " + in_quotes(text));
  }
  return {*first, *last};
}

}  // namespace

Box parse_box(std::string_view text) {
  Box box;
  std::vector<std::string_view> given;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view entry = text.substr(start, text.find(',', start) - start);
    start += entry.size() + 1;
    const std::size_t equals = entry.find('=');
    if (equals == std::string_view::npos) {
      throw InputError("expected SIZE=FIRST-LAST, as in input=1-16, not " + in_quotes(entry));
    }
    const BoxSide& side = side_named(entry.substr(0, equals));
    if (std::ranges::count(given, side.name) > 0) {
      throw InputError(std::string(side.name) + " is given twice");
    }
    given.push_back(side.name);
    box.*side.range = parse_range(side, entry.substr(equals + 1));
  }
  const std::int64_t geometries = box.input.size() * box.kernel.size() * box.stride.size() *
                                  box.dilation.size() * box.pad.size() * box.pad.size();
  if (geometries > kMostGeometries) {
    throw InputError("the box holds " + std::to_string(geometries) +
                     " geometries, and the limit is " + std::to_string(kMostGeometries) +
                     "; sweep it in parts");
  }
  return box;
}

std::string to_string(const Box& box) {
  std::string text;
  for (const BoxSide& side : kBoxSides) {
    if (!text.empty()) text += ',';
    text.append(side.name).append("=").append(range_text(box.*side.range));
  }
  return text;
}

}  // namespace poolcheck
