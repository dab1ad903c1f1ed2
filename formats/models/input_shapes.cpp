#include "poolcheck/formats/models/input_shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

using Symbols = std::map<std::string, std::int64_t>;

ModelInput* find_input(const std::string& name, std::vector<ModelInput>& inputs) {
  const auto found = std::ranges::find_if(inputs, [&](const ModelInput& input) {
    return name.empty() ? inputs.size() == 1 : std::ranges::count(input.names, name) > 0;
  });
  return found == inputs.end() ? nullptr : &*found;
}

bool has_symbol(const ModelInput& input, const std::string& symbol) {
  return input.shape && !symbol.empty() &&
         std::ranges::count(*input.shape, symbol, &ModelSize::symbol) > 0;
}

[[noreturn]] void refuse_name(const std::string& name, const std::vector<ModelInput>& inputs) {
  std::vector<std::string> known;
  known.reserve(inputs.size());
  for (const ModelInput& input : inputs) known.push_back(printable(input.names.front()));
  if (inputs.empty()) throw InputError("the model has no input");
  if (!name.empty()) throw InputError(unknown_name("input", name, known));
  throw InputError(fmt::format("the model has {} inputs, so name one, as in NAME=1,3,224,224: {}",
                               inputs.size(), fmt::join(known, ", ")));
}

void fix_input(const std::vector<ModelSize>& sizes, ModelInput& input, Symbols& symbols) {
  if (!input.shape) input.shape.emplace(sizes.size());
  std::vector<ModelSize>& shape = *input.shape;
  const auto contradicts = [](const ModelSize& one, const ModelSize& other) {
    return one.value && other.value && one.value != other.value;
  };
  if (!std::ranges::equal(shape, sizes, std::not_fn(contradicts))) {
    throw InputError(fmt::format("{} does not fit the input {}, which is {}", shape_text(sizes),
                                 in_quotes(input.names.front()), printable(shape_text(shape))));
  }
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!sizes[axis].value) continue;
    // Some exporters call every open size "?".
    if (!shape[axis].symbol.empty() && shape[axis].symbol != "?")
      symbols.emplace(shape[axis].symbol, *sizes[axis].value);
    shape[axis] = sizes[axis];
  }
}

}  // namespace

InputShape parse_input_shape(std::string_view text) {
  const std::size_t sign = text.rfind('=');
  const bool has_name = sign != std::string_view::npos;
  InputShape shape{has_name ? std::string(text.substr(0, sign)) : ""};
  std::string list(has_name ? text.substr(sign + 1) : text);
  std::erase(list, ' ');
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  for (std::size_t from = 0, to = 0; from <= list.size(); from = to + 1) {
    to = std::min(list.find_first_of(",x", from), list.size());
    const std::string item = list.substr(from, to - from);
    ModelSize& size = shape.sizes.emplace_back();
    if (item == "?" || item == "-1") continue;
    size.value = parse_whole<std::int32_t>(item);
    if (size.value.value_or(0) < 1) {
      throw InputError(
          fmt::format("--input-shape takes [NAME=]SIZES with sizes from 1 or ?, as in "
                      "image=1,3,224,224, not {}",
                      in_quotes(text)));
    }
  }
  return shape;
}

void fix_input_shapes(const std::vector<InputShape>& given, std::vector<ModelInput>& inputs) {
  Symbols symbols;
  for (const InputShape& shape : given) {
    at_place("--input-shape", [&] {
      if (ModelInput* input = find_input(shape.name, inputs))
        return fix_input(shape.sizes, *input, symbols);
      const auto bears_it = [&](const ModelInput& input) { return has_symbol(input, shape.name); };
      if (std::ranges::none_of(inputs, bears_it)) refuse_name(shape.name, inputs);
      if (shape.sizes.size() != 1 || !shape.sizes.front().value)
        throw InputError(in_quotes(shape.name) + " is one size, so it takes one number");
      symbols[shape.name] = *shape.sizes.front().value;
    });
  }
  for (ModelInput& input : inputs) {
    if (!input.shape) continue;
    for (ModelSize& size : *input.shape) {
      if (const auto bound = symbols.find(size.symbol); bound != symbols.end())
        size = {bound->second};
    }
  }
}

}  // namespace poolcheck
