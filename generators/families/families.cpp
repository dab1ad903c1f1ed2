#include "poolcheck/generators/families/families.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "poolcheck/generators/aim.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kMostAxes = 8;

/// Any option may rule out the fast path that a plain layer is meant for.
int chance_of_option(const Aim& aim, int usual) {
  const bool is_plain = aim.emphasis == Emphasis::plain_layer ||
                        aim.emphasis == Emphasis::centred_layer || aim.emphasis == Emphasis::seams;
  return is_plain ? usual / 3 : usual;
}

}  // namespace

void Draft::set(const std::string& name, Attribute value) {
  attributes_.insert_or_assign(name, std::move(value));
}

bool Draft::states(std::string_view name, bool is_default) {
  return version_.has(name) && (!is_default || draw_.percent(50));
}

void Draft::set_optional(const std::string& name, Attribute value, bool is_default) {
  if (states(name, is_default)) set(name, std::move(value));
}

void Draft::set_optional(const std::string& name, const std::vector<std::int64_t>& values,
                         std::int64_t usual) {
  if (states(name, std::ranges::count(values, usual) == std::ssize(values)))
    set(name, Attribute::list(values));
}

void Draft::set_optional(const std::string& name, const Scalar& value, const Scalar& usual) {
  if (states(name, value == usual)) set(name, Attribute::scalar(value));
}

bool Draft::wants(std::string_view attribute, int percent) {
  return version_.has(attribute) && draw_.percent(chance_of_option(draw_.aim(), percent));
}

bool Draft::wants_pads(int percent) {
  return draw_.percent(chance_of_option(draw_.aim(), percent)) || emphasises(Emphasis::long_pad) ||
         emphasises(Emphasis::centred_layer);
}

bool Draft::wants_dilation(std::string_view attribute) {
  if (emphasises(Emphasis::blocked)) return wants(attribute, 75);
  return wants(attribute, emphasises(Emphasis::long_dilation) ? 100 : 35);
}

std::int64_t Draft::supported_axes(std::int64_t wish) {
  if (seeks_fast_path(draw_.aim().emphasis) && draw_.percent(90)) wish = 2;
  if (emphasises(Emphasis::seams) && draw_.percent(90)) wish = draw_.percent(65) ? 1 : 2;
  return std::min(within(draw_, draw_.aim().support->spatial_rank, wish), kMostAxes);
}

const Speller& speller_of(std::string_view family) {
  static const std::array kSpellers{onnx_speller(), openvino_speller(), torch_speller(),
                                    mindspore_speller(), tract_speller()};
  const auto* const found = std::ranges::find(kSpellers, family, &Speller::family);
  if (found == kSpellers.end()) throw std::logic_error("no generator for " + std::string(family));
  return *found;
}

}  // namespace poolcheck
