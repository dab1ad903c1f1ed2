#include "poolcheck/targets/plugin/examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <utility>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/targets/outcome.hpp"

namespace poolcheck::plugin {
namespace {

constexpr Placement kFirst{Side::end, Poison::strange, Poison::strange};
constexpr Placement kSecond{Side::start, Poison::highest, Poison::highest};
constexpr Placement kThird{Side::end, Poison::lowest, Poison::lowest};

/// A kernel whose answer varies by itself follows the poison this often by a chance of 2^-32.
constexpr unsigned kConfirmations = 32;

constexpr std::array<std::string_view, 2> kOutputNames{"output", "indices"};

/// Null if the answer has no such tensor.
const Tensor* tensor_named(std::string_view name, const Answer& answer) {
  const auto* outputs = std::get_if<Outputs>(&answer);
  if (outputs == nullptr) return nullptr;
  if (name == "output") return &outputs->output;
  return outputs->indices ? &*outputs->indices : nullptr;
}

bool are_alike(const Tensor* left, const Tensor* right) {
  return left != nullptr && right != nullptr && left->type() == right->type() &&
         left->shape() == right->shape();
}

std::span<const std::byte> element_bytes(const Tensor& tensor, std::int64_t position) {
  const std::size_t size = traits(tensor.type()).bytes;
  return tensor.bytes().subspan(position * size, size);
}

bool is_untouched(const Tensor& tensor, std::int64_t position, const Placement& placement) {
  return !first_change(placement.contents, tensor.type(), element_bytes(tensor, position));
}

std::string element_name(std::string_view name, const Tensor& tensor, std::int64_t position) {
  return std::string(name) + to_string(coordinates_of(position, tensor.shape()));
}

std::optional<std::string> find_unwritten(const PlacedCall& call, const Answer& first_answer,
                                          const Answer& second_answer) {
  for (const std::string_view name : kOutputNames) {
    const Tensor* first = tensor_named(name, first_answer);
    const Tensor* second = tensor_named(name, second_answer);
    if (!are_alike(first, second)) continue;
    std::vector<std::int64_t> unwritten;
    for (std::int64_t position = 0; position < first->size(); ++position) {
      if (is_untouched(*first, position, kFirst) && is_untouched(*second, position, kSecond))
        unwritten.push_back(position);
    }
    if (unwritten.empty()) continue;
    // A running maximum that starts from the buffer leaves both of those in place too.
    const Answer third_answer = call(kThird);
    const Tensor* third = tensor_named(name, third_answer);
    if (!are_alike(first, third)) continue;
    std::erase_if(unwritten, [&](std::int64_t at) { return !is_untouched(*third, at, kThird); });
    if (unwritten.empty()) continue;
    std::string text = fmt::format("left {} unwritten", element_name(name, *first, unwritten[0]));
    if (unwritten.size() > 1)
      text += fmt::format(", and {} more of its {} elements", unwritten.size() - 1, first->size());
    return text;
  }
  return std::nullopt;
}

std::string describe_difference(const Answer& one, const Answer& other) {
  for (const std::string_view name : kOutputNames) {
    const Tensor* left = tensor_named(name, one);
    const Tensor* right = tensor_named(name, other);
    if (!are_alike(left, right)) continue;
    for (std::int64_t at = 0; at < left->size(); ++at) {
      if (std::ranges::equal(element_bytes(*left, at), element_bytes(*right, at))) continue;
      return fmt::format("{} is {} with one poison there and {} with another",
                         element_name(name, *left, at), element_text(left->type(), left->at(at)),
                         element_text(right->type(), right->at(at)));
    }
  }
  return "its answer changes with the poison there";
}

/// How the answer changes from kFirst to `varied`, if it does so every time.
std::optional<std::string> find_dependence(const PlacedCall& call, const Answer& first,
                                           const Placement& varied) {
  const Answer changed = call(varied);
  if (changed == first) return std::nullopt;
  for (unsigned round = 0; round < kConfirmations; ++round) {
    // An order without a period, which a kernel that takes turns cannot follow.
    const bool is_varied = std::popcount(round) % 2 == 1;
    if (call(is_varied ? varied : kFirst) != (is_varied ? changed : first)) return std::nullopt;
  }
  return describe_difference(first, changed);
}

void check_for_poison(const PlacedCall& call, const Answer& first, const Answer& second) {
  constexpr auto kKind = Breakdown::Kind::memory;
  if (const auto unwritten = find_unwritten(call, first, second))
    throw BrokenDown({kKind, *unwritten, "unwritten-output"});
  if (const auto how = find_dependence(call, first, {kFirst.side, kSecond.contents, kFirst.slack}))
    throw BrokenDown({kKind, "used what an output buffer held before the call: " + *how,
                      "uninitialised-output"});
  if (const auto how = find_dependence(call, first, {kFirst.side, kFirst.contents, kSecond.slack}))
    throw BrokenDown({kKind, "used what it read outside a buffer: " + *how, "uses-overread"});
}

}  // namespace

std::vector<Answer> examine(const PlacedCall& call) {
  std::vector<Answer> answers;
  answers.push_back(call(kFirst));
  Answer second = call(kSecond);
  if (second == answers.front()) return answers;
  check_for_poison(call, answers.front(), second);
  answers.push_back(std::move(second));
  return answers;
}

}  // namespace poolcheck::plugin
