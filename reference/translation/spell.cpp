#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/translation/look.hpp"

// The words of each family. A new family needs one function here.
namespace poolcheck::translation {
namespace {

using Kind = Look::Kind;
using Rounds = Look::Rounds;
using Integers = std::vector<std::int64_t>;

/// Writes one operator, and keeps track of which parts of the look have found a word.
class Speller {
 public:
  Speller(const Look& look, const Opset& opset) : look_(look), opset_(opset) {}

  /// Starts on the operator for the look's reduction, if the opset has it.
  bool start(const std::string& maximum, const std::string& average, const std::string& lp = "") {
    const std::string& op = look_.reduction == Reduction::maximum ? maximum
                            : look_.reduction == Reduction::lp    ? lp
                                                                  : average;
    version_ = family_of(opset_).find_operator(op, opset_.version);
    if (version_ != nullptr) header_ = {opset_, op, {}, look_.indices, look_.type, look_.shape};
    return version_ != nullptr;
  }

  const OperatorVersion& version() const { return *version_; }

  /// Does nothing if the operator's version lacks the attribute.
  bool put(const char* name, Attribute value) {
    if (!version_->has(name)) return false;
    header_.attributes.insert_or_assign(name, std::move(value));
    return true;
  }
  bool put(const char* name, Scalar value) {
    return put(name, Attribute::scalar(std::move(value)));
  }
  bool put(const char* name, std::int64_t Axis::* field) {
    return put(name, Attribute::list(each(field)));
  }

  Integers each(std::int64_t Axis::* field) const {
    Integers values;
    for (const Axis& axis : look_.axes) values.push_back(axis.*field);
    return values;
  }
  bool any_above(std::int64_t Axis::* field, std::int64_t neutral) const {
    return std::ranges::any_of(look_.axes, [&](const Axis& axis) { return axis.*field > neutral; });
  }
  bool has_pads() const { return any_above(&Axis::pad_begin, 0) || any_above(&Axis::pad_end, 0); }

  /// What a family's function reports to have said.
  struct Said {
    bool dilations = false;
    bool pads = true;
    bool uneven_pads = true;
    bool same_upper = true;
    bool same_lower = true;
    bool ceil = false;
    bool ceil_torch = false;
    bool counting = false;
    bool divisor = false;
    bool column_major = false;
    bool index_axis = false;
    bool index_type = false;
    bool channels_last = false;
    bool no_batch_axis = false;
  };

  Spelling finish(const Said& said) {
    Spelling spelling{std::move(header_)};
    const auto note = [&](bool is_wanted, bool is_said, const char* words) {
      if (is_wanted && !is_said) spelling.lost.emplace_back(words);
    };
    note(any_above(&Axis::dilation, 1), said.dilations, "dilations");
    note(has_pads(), said.pads, "pads");
    note(said.pads && each(&Axis::pad_begin) != each(&Axis::pad_end), said.uneven_pads,
         "uneven pads");
    note(look_.padding == PaddingMode::same_upper, said.same_upper, "SAME_UPPER padding");
    note(look_.padding == PaddingMode::same_lower, said.same_lower, "SAME_LOWER padding");
    note(look_.rounds != Rounds::floor, said.ceil, "option to round up");
    note(said.ceil && look_.rounds == Rounds::ceil_torch, said.ceil_torch, "ceil_torch rounding");
    note(look_.counts_padding && !look_.divisor, said.counting, "option to count padding");
    note(look_.divisor.has_value(), said.divisor, "fixed divisor");
    note(look_.indices, version_->has_indices, "indices");
    if (version_->has_indices) {
      note(look_.column_major, said.column_major, "column-major indices");
      note(look_.index_axis != 0, said.index_axis, "choice of first indexed axis");
      note(look_.index_type != ElementType::i64, said.index_type, "i32 indices");
    }
    note(look_.layout == Layout::channels_last, said.channels_last, "channels-last input");
    note(!look_.has_batch_axis, said.no_batch_axis, "input without a batch axis");
    return spelling;
  }

 private:
  const Look& look_;
  const Opset& opset_;
  const OperatorVersion* version_ = nullptr;
  Header header_;
};

Scalar word(const char* text) { return std::string(text); }
Scalar one_if(bool is_set) { return std::int64_t{is_set ? 1 : 0}; }
Scalar whole_if_it_is(double p) {
  const std::optional<std::int64_t> whole = as_integer(p);
  return whole ? Scalar(*whole) : Scalar(p);
}

std::optional<Spelling> spell_onnx(const Look& look, Speller out) {
  if (look.kind == Kind::adaptive) return std::nullopt;
  const std::string prefix = look.kind == Kind::global ? "Global" : "";
  out.start(prefix + "MaxPool", prefix + "AveragePool", prefix + "LpPool");
  out.put("p", out.version().since == 1 ? Scalar(look.p) : whole_if_it_is(look.p));
  if (look.kind == Kind::global) return out.finish({});

  out.put("kernel_shape", &Axis::kernel);
  if (!look.omits_strides) out.put("strides", &Axis::stride);
  constexpr std::array kAutoPads{"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"};
  if (look.padding != PaddingMode::given)
    out.put("auto_pad", word(kAutoPads[static_cast<std::size_t>(look.padding)]));
  if (out.has_pads()) {
    Integers pads = out.each(&Axis::pad_begin);
    for (const Axis& axis : look.axes) pads.push_back(axis.pad_end);
    out.put("pads", Attribute::list(pads));
  }
  return out.finish(
      {.dilations = out.any_above(&Axis::dilation, 1) && out.put("dilations", &Axis::dilation),
       .ceil = look.rounds != Rounds::floor && out.put("ceil_mode", one_if(true)),
       .ceil_torch = true,
       .counting = look.omits_counting ? out.version().has("count_include_pad")
                                       : out.put("count_include_pad", one_if(look.counts_padding)),
       .column_major = look.column_major && out.put("storage_order", one_if(true))});
}

std::optional<Spelling> spell_openvino(const Look& look, Speller out) {
  if (look.kind == Kind::global) return std::nullopt;
  const std::string prefix = look.kind == Kind::adaptive ? "Adaptive" : "";
  if (!out.start(prefix + "MaxPool", prefix + "AvgPool")) return std::nullopt;
  // The runtime compiles an adaptive maximum only with i32 indices, even if they are not used.
  const bool is_narrow =
      look.indices ? look.index_type == ElementType::i32 : look.kind == Kind::adaptive;
  const bool says_type = is_narrow && out.put("index_element_type", word("i32"));
  if (look.kind == Kind::adaptive) {
    out.put("output_shape", &Axis::output);
    return out.finish({.index_type = says_type});
  }

  // All but the dilations are mandatory, and the runtime crashes without those.
  out.put("kernel", &Axis::kernel);
  out.put("strides", &Axis::stride);
  out.put("pads_begin", &Axis::pad_begin);
  out.put("pads_end", &Axis::pad_end);
  out.put("exclude-pad", Scalar(!look.counts_padding));
  constexpr std::array kAutoPads{"explicit", "valid", "same_upper", "same_lower"};
  if (look.padding != PaddingMode::given)
    out.put("auto_pad", word(kAutoPads[static_cast<std::size_t>(look.padding)]));
  const bool says_torch = look.rounds == Rounds::ceil_torch && out.version().since >= 14;
  if (look.rounds != Rounds::floor)
    out.put("rounding_type", word(says_torch ? "ceil_torch" : "ceil"));
  return out.finish({.dilations = out.put("dilations", &Axis::dilation),
                     .ceil = true,
                     .ceil_torch = says_torch,
                     .counting = true,
                     .index_axis = look.index_axis != 0 && out.put("axis", Scalar(look.index_axis)),
                     .index_type = says_type});
}

std::optional<Spelling> spell_torch(const Look& look, Speller out) {
  if (look.kind == Kind::global) return std::nullopt;
  const std::string prefix = look.kind == Kind::adaptive ? "adaptive_" : "";
  const std::string suffix = "_pool" + std::to_string(look.axes.size()) + "d";
  if (!out.start(prefix + "max" + suffix, prefix + "avg" + suffix, prefix + "lp" + suffix))
    return std::nullopt;
  if (look.kind == Kind::adaptive) {
    out.put("output_size", &Axis::output);
    return out.finish({.no_batch_axis = true});
  }
  out.put("norm_type", Scalar(look.p));
  out.put("kernel_size", &Axis::kernel);
  if (!look.omits_strides) out.put("stride", &Axis::stride);
  if (out.any_above(&Axis::pad_begin, 0)) out.put("padding", &Axis::pad_begin);
  if (look.rounds != Rounds::floor) out.put("ceil_mode", Scalar(true));
  const bool says_divisor = look.divisor && out.put("divisor_override", Scalar(*look.divisor));
  if (!look.omits_counting && !says_divisor)
    out.put("count_include_pad", Scalar(look.counts_padding));
  return out.finish(
      {.dilations = out.any_above(&Axis::dilation, 1) && out.put("dilation", &Axis::dilation),
       .pads = out.version().has("padding"),
       .uneven_pads = false,
       .same_upper = false,
       .same_lower = false,
       .ceil = true,
       .ceil_torch = true,
       .counting = true,
       .divisor = says_divisor,
       .no_batch_axis = true});
}

std::optional<Spelling> spell_mindspore(const Look& look, Speller out) {
  if (look.kind != Kind::windowed || !out.start("MaxPool", "AvgPool")) return std::nullopt;
  out.put("kernel_size", &Axis::kernel);
  if (!look.omits_strides) out.put("strides", &Axis::stride);
  if (look.layout == Layout::channels_last) out.put("format", word("NHWC"));
  if (look.rounds != Rounds::floor) out.put("round_mode", word("CEIL"));
  if (look.padding == PaddingMode::given && (out.has_pads() || look.rounds != Rounds::floor)) {
    Integers pads;
    for (const Axis& axis : look.axes) pads.insert(pads.end(), {axis.pad_begin, axis.pad_end});
    out.put("pad_mode", word("PAD"));
    out.put("pad", Attribute::list(pads));
  } else {
    const bool is_same =
        look.padding == PaddingMode::same_upper || look.padding == PaddingMode::same_lower;
    out.put("pad_mode", word(is_same ? "SAME" : "VALID"));
  }
  return out.finish({.same_lower = false, .ceil = true, .channels_last = true});
}

std::optional<Spelling> spell_tract(const Look& look, Speller out) {
  if (look.kind != Kind::global) return std::nullopt;
  out.start("GlobalMaxPool", "GlobalAvgPool", "GlobalLpPool");
  out.put("p", whole_if_it_is(look.p));
  return out.finish({});
}

std::optional<Spelling> spell_as_it_is(const Look& look, const Opset& opset) {
  const Speller out(look, opset);
  if (opset.family == "onnx") return spell_onnx(look, out);
  if (opset.family == "openvino") return spell_openvino(look, out);
  if (opset.family == "torch") return spell_torch(look, out);
  if (opset.family == "mindspore") return spell_mindspore(look, out);
  if (opset.family == "tract") return spell_tract(look, out);
  throw std::logic_error("there are no words for the family " + opset.family);
}

}  // namespace

std::optional<Spelling> spell(const Look& look, const Opset& opset) {
  if (auto spelling = spell_as_it_is(look, opset)) return spelling;
  const auto is_whole = [](const Axis& axis) { return axis.output == 1; };
  if (look.kind == Kind::windowed ||
      (look.kind == Kind::adaptive && !std::ranges::all_of(look.axes, is_whole))) {
    return std::nullopt;
  }
  // One window over everything has three looks. The kernel needs the input's size.
  Look other = look;
  other.omits_strides = false;
  for (Axis& axis : other.axes) axis = {axis.input, 1, std::max<std::int64_t>(axis.input, 1)};
  const auto spatial = look.shape.end() - std::ssize(look.axes);
  const bool is_sized = std::count(spatial, look.shape.end(), kDynamic) == 0;
  for (const Kind kind : {Kind::global, Kind::adaptive, Kind::windowed}) {
    other.kind = kind;
    if ((kind == Kind::windowed && !is_sized) || (kind == Kind::global && look.indices)) continue;
    if (auto spelling = spell_as_it_is(other, opset)) return spelling;
  }
  return std::nullopt;
}

}  // namespace poolcheck::translation
