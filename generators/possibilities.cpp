#include "poolcheck/generators/possibilities.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "poolcheck/core/spelling.hpp"

namespace poolcheck {
namespace {

using SituationNames = std::initializer_list<std::string_view>;

SituationSet set_of(SituationNames names) {
  SituationSet set;
  for (const std::string_view name : names) set.set(number_of(situation_named(name)));
  return set;
}

/// What holds between situations in every opset.
class Relations {
 public:
  Relations() : implied_(situations().size()), excluded_(situations().size()) {
    for (std::size_t number = 0; number < implied_.size(); ++number) implied_[number].set(number);
    relate_windows();
    relate_shapes();
    relate_values();
    for (std::size_t middle = 0; middle < implied_.size(); ++middle) {
      for (SituationSet& implied : implied_) {
        if (implied[middle]) implied |= implied_[middle];
      }
    }
    const std::vector<SituationSet> direct = excluded_;
    for (std::size_t number = 0; number < implied_.size(); ++number) {
      for (std::size_t other = 0; other < implied_.size(); ++other) {
        if (implied_[number][other]) excluded_[number] |= direct[other];
      }
    }
  }

  /// Itself included.
  const SituationSet& implied_by(const Situation& situation) const {
    return implied_[number_of(situation)];
  }
  const SituationSet& excluded_by(const Situation& situation) const {
    return excluded_[number_of(situation)];
  }

 private:
  void all_imply(SituationNames names, std::string_view consequence) {
    for (const std::string_view name : names)
      implied_[number_of(situation_named(name))] |= set_of({consequence});
  }
  /// Each implies the next.
  void chain(SituationNames names) {
    for (const auto* name = names.begin(); name + 1 != names.end(); ++name)
      all_imply({*name}, name[1]);
  }
  void excludes(std::string_view name, SituationNames others) {
    excluded_[number_of(situation_named(name))] |= set_of(others);
    for (const std::string_view other : others)
      excluded_[number_of(situation_named(other))] |= set_of({name});
  }
  void at_most_one(SituationNames names) {
    for (const auto* name = names.begin(); name != names.end(); ++name) {
      for (const auto* other = name + 1; other != names.end(); ++other) excludes(*name, {*other});
    }
  }

  void relate_windows() {
    all_imply({"same-lower", "negative-same-padding"}, "same-padding");
    all_imply({"long-stride", "skipped-input", "negative-same-padding", "kernel-2-stride-2",
               "kernel-3-stride-2"},
              "stride");
    chain({"large-window", "window-above-64", "multi-pass-window"});
    chain({"long-kernel", "window-above-64"});
    excludes("valid-padding", {"same-padding", "padding", "begin-pad", "end-pad", "uneven-pads",
                               "wide-pad", "long-pad"});
    excludes("same-padding", {"overhang", "late-window", "oversized-window"});
    excludes("dilations-left-out", {"dilation", "long-dilation"});
    at_most_one({"kernel-2-stride-2", "kernel-3-stride-2", "kernel-3-stride-1"});
    for (const std::string_view layer :
         {"kernel-2-stride-2", "kernel-3-stride-2", "kernel-3-stride-1"})
      excludes(layer, {"dilation", "long-dilation", "long-kernel", "long-stride", "skipped-input",
                       "negative-same-padding"});
    excludes("kernel-2-stride-2", {"overlap"});
    excludes("kernel-3-stride-1", {"stride"});
    excludes("one-window", {"several-windows", "overlap", "skipped-input", "upsampling",
                            "uneven-windows", "wide-rows", "many-rows", "row-tail", "row-blocks"});
    // No window is evaluated.
    excludes("empty-output", {"padding", "overhang", "empty-window", "tie", "all-negative-window",
                              "least-maximum", "large-sum"});
  }

  void relate_shapes() {
    at_most_one({"one-axis", "two-axes", "three-axes", "many-axes"});
    excludes("one-axis", {"unequal-axes", "many-rows"});
    chain({"many-batches", "several-batches"});
    excludes("unbatched", {"several-batches"});
    chain({"channels-above-256", "channels-above-64", "many-channels", "several-channels"});
    all_imply({"channel-tail", "channel-blocks"}, "several-channels");
    excludes("channel-tail", {"channel-blocks"});
    chain({"rows-above-256", "rows-above-64", "wide-rows"});
    excludes("row-tail", {"row-blocks"});
    chain({"plane-above-65535", "plane-above-32767", "plane-above-255", "large-plane"});
    chain({"long-axis", "plane-above-255"});
    chain({"tensor-above-65535", "tensor-above-32767"});
  }

  void relate_values() {
    all_imply({"column-major-indices", "i32-indices", "i64-indices", "index-axis"}, "indices");
    excludes("i32-indices", {"i64-indices", "column-major-indices"});
    chain({"divisor-minus-one", "divisor-override"});
    excludes("divisor-override", {"counted-padding", "empty-window"});
    at_most_one({"odd-p", "fractional-p", "infinite-p"});
    for (const std::string_view power : {"odd-p", "fractional-p", "negative-p"})
      excludes(power, {"infinite-p", "tie", "all-negative-window", "least-maximum"});
    at_most_one({"16-bit-floats", "8-bit-integers", "wide-integers"});
    for (const std::string_view integers : {"8-bit-integers", "wide-integers"})
      excludes(integers, {"nan", "infinity", "subnormal", "both-zeros"});
    excludes("beyond-f32", {"16-bit-floats", "8-bit-integers", "large-sum"});
    excludes("large-sum", {"wide-integers"});
    chain({"both-zeros", "tie"});
    chain({"all-negative-window", "negative-value"});
  }

  std::vector<SituationSet> implied_;
  std::vector<SituationSet> excluded_;
};

/// Collects the situations that an operator version has no means to express.
class Lacks {
 public:
  explicit Lacks(const Subject& subject)
      : subject_(subject), op_(lower_case(subject.version->op)), family_(subject.opset.family) {
    note_padding();
    note_windows();
    note_shapes();
    note_reduction();
    note_types();
  }

  SituationSet situations;

 private:
  void unless(bool is_possible, SituationNames names) {
    if (!is_possible) situations |= set_of(names);
  }
  bool has(SituationNames attributes) const {
    return std::ranges::any_of(attributes,
                               [&](std::string_view name) { return subject_.version->has(name); });
  }
  bool takes(std::initializer_list<ElementType> types) const {
    return std::ranges::find_first_of(subject_.types, types) != subject_.types.end();
  }
  bool is(std::string_view word) const { return op_.find(word) != std::string::npos; }
  bool slides() const { return !is("global") && !is("adaptive"); }

  void note_padding() {
    unless(has({"pads", "pads_begin", "pad", "padding"}),
           {"padding", "begin-pad", "end-pad", "long-pad"});
    unless(has({"pads", "pads_begin", "pad"}), {"uneven-pads", "wide-pad"});
    unless(has({"auto_pad", "pad_mode"}), {"same-padding", "valid-padding"});
    unless(has({"auto_pad"}), {"same-lower"});
    unless(has({"ceil_mode", "rounding_type", "round_mode"}), {"ceil-rounding", "overhang"});
    // torch's pads are too short to fill a window, unless it is dilated. A norm of nothing is 0.
    unless(slides() && !is("lp") && (family_ != "torch" || is("max")), {"empty-window"});
    unless(slides() && family_ != "openvino" && (!is("3d") || is("max")), {"oversized-window"});
  }

  void note_windows() {
    unless(slides(), {"late-window", "stride", "overlap", "leftover-input"});
    unless(has({"dilations", "dilation"}), {"dilation", "long-dilation", "dilations-left-out"});
    unless(slides() && family_ != "openvino", {"strides-left-out"});
    unless(is("adaptive"), {"upsampling", "uneven-windows"});
    unless(!is("adaptive"), {"unequal-axes", "kernel-3-stride-1", "multi-pass-window"});
    unless(!is("global"), {"several-windows", "wide-rows", "many-rows", "row-tail", "row-blocks"});
    unless(family_ != "tract" && (family_ != "openvino" || is("adaptive")), {"empty-output"});
  }

  void note_shapes() {
    const auto has_rank = [&](int axes) {
      if (family_ == "torch") return op_[op_.size() - 2] - '0' == axes;
      return family_ == "mindspore" ? axes == 2 : (family_ != "openvino" || axes <= 3);
    };
    unless(has_rank(1), {"one-axis"});
    unless(has_rank(2), {"two-axes"});
    unless(has_rank(3), {"three-axes"});
    unless(has_rank(4), {"many-axes"});
    unless(!is("1d"), {"unequal-axes", "many-rows"});
    unless(has({"format"}), {"channels-last"});
    unless(family_ == "torch", {"unbatched"});
  }

  void note_reduction() {
    unless(subject_.version->has_indices, {"indices"});
    unless(has({"storage_order"}), {"column-major-indices"});
    unless(has({"index_element_type"}), {"i32-indices"});
    unless(has({"axis"}), {"index-axis"});
    unless(has({"count_include_pad", "exclude-pad"}), {"counted-padding"});
    unless(has({"divisor_override"}), {"divisor-override"});
    unless(is("lp"), {"odd-p"});
    unless(has({"norm_type"}) || (is("lp") && subject_.version->since == 1), {"fractional-p"});
    unless(has({"norm_type"}), {"negative-p", "infinite-p"});
    // At p = inf, torch's Lp pool is a maximum.
    unless(is("max") || has({"norm_type"}), {"tie", "all-negative-window", "least-maximum"});
  }

  void note_types() {
    using enum ElementType;
    unless(takes({f16, bf16}), {"16-bit-floats"});
    unless(takes({i8, u8}), {"8-bit-integers"});
    unless(takes({i32, i64}), {"wide-integers"});
    unless(takes({f64, f32, f16, bf16}), {"nan", "infinity", "subnormal", "both-zeros"});
    unless(takes({f64, i32, i64}), {"beyond-f32"});
    unless(subject_.types != std::vector{u8}, {"negative-value"});
    unless(takes({f16, i8, u8}) && !is("max") && !is("lp"), {"large-sum"});
  }

  const Subject& subject_;
  std::string op_;
  std::string family_;
};

}  // namespace

Possibilities::Possibilities(const Subject& subject, bool large)
    : ruled_out_(Lacks(subject).situations) {
  if (!large) ruled_out_ |= set_of({"huge-size"});
}

bool Possibilities::allows(const Situation& first, const Situation& second) const {
  static const Relations kRelations;
  const SituationSet implied = kRelations.implied_by(first) | kRelations.implied_by(second);
  return (implied & (ruled_out_ | kRelations.excluded_by(first) | kRelations.excluded_by(second)))
      .none();
}

}  // namespace poolcheck
