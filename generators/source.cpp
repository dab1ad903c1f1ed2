#include "poolcheck/generators/source.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "poolcheck/generators/families/families.hpp"
#include "poolcheck/generators/invalid.hpp"
#include "poolcheck/generators/values.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

/// The declaration may not allow the emphasis, so later tries go without.
constexpr int kEmphaticAttempts = 24;
constexpr int kAttempts = 600;
constexpr std::int64_t kMostDeclaredElements = std::int64_t{1} << 26;

/// Of a fuzzer's bytes. What follows these two parts is read as elements.
constexpr std::size_t kValueBytes = 12;
constexpr std::size_t kStructureBytes = 112;

/// The lowest opset version that selects the subject's operator, and that both sides allow.
std::optional<Opset> declared_opset(const Subject& subject, const Selection& selection,
                                    const Support& support) {
  const Family& family = family_of(subject.opset);
  const OperatorVersion& version = *subject.version;
  const bool is_free =
      subject.opset.version == version.since &&
      (selection.opsets.empty() || std::ranges::count(selection.opsets, Opset{family.name}) > 0);
  const int last = is_free ? family.newest_version : subject.opset.version;
  for (Opset opset = subject.opset; opset.version <= last; ++opset.version) {
    if (family.find_operator(version.op, opset.version) != &version) break;
    if (support.includes(opset, version.op)) return opset;
  }
  return std::nullopt;
}

/// The sizes that the attribute `name` sets, if any.
Sizes* sizes_behind(Support& support, std::string_view name) {
  if (name.starts_with("kernel")) return &support.kernel;
  if (name.starts_with("stride")) return &support.stride;
  if (name.starts_with("dilation")) return &support.dilation;
  return name.starts_with("output_s") ? &support.output : nullptr;
}

/// Turns values declared for such attributes into sizes, which are drawn rather than waited for.
void narrow_sizes(Support& support) {
  for (const auto& [name, allowed] : support.attributes) {
    Sizes* sizes = sizes_behind(support, name);
    if (sizes == nullptr) continue;
    std::vector<std::int64_t> values;
    for (const Scalar& item : allowed.items) {
      if (const auto size = as_integer(item); size && sizes->contains(*size))
        values.push_back(*size);
    }
    std::ranges::sort(values);
    if (!values.empty()) *sizes = {values.front(), values.back(), values};
  }
}

}  // namespace

Source::Source(Subject subject) : subject_(std::move(subject)) {}

Source::Source(Subject subject, const Support& support, bool is_planar_only)
    : subject_(std::move(subject)),
      structure_(support),
      without_(support.without),
      is_planar_only_(is_planar_only && subject_.version->has("format")) {
  std::erase_if(subject_.types, [&](ElementType type) {
    return !support.types.empty() && std::ranges::count(support.types, type) == 0;
  });
  std::erase_if(structure_.attributes,
                [&](const auto& attribute) { return !subject_.version->has(attribute.first); });
  structure_.opsets.clear();
  structure_.ops.clear();
  structure_.types.clear();
  structure_.without.clear();
  narrow_sizes(structure_);
  is_restricted_ = structure_ != everything() || !without_.empty() || is_planar_only_;
}

std::vector<Source> Source::all_of(const Subject& subject, const Selection& selection,
                                   const Capabilities& target) {
  std::vector<Source> sources;
  for (const Support& support : target.supports) {
    const std::optional<Opset> opset = declared_opset(subject, selection, support);
    if (!opset || (support.indices == true && !subject.version->has_indices)) continue;
    Source source({*opset, subject.version, subject.types, subject.foreign_types}, support,
                  target.layouts == std::vector{Layout::planar});
    if (source.subject_.types.empty()) continue;
    // The same for every seed, so that the seed does not decide what is tested.
    Draw draw{rc::Random()};
    std::optional<Case> witness;
    for (int number = 0; number < kAttempts && !witness; ++number)
      witness = source.attempt(draw, {});
    if (!witness) continue;
    source.witness_ = std::move(*witness);
    sources.push_back(std::move(source));
  }
  return sources;
}

bool Source::draws_same_cases_as(const Source& other) const {
  return subject_.opset == other.subject_.opset && subject_.version == other.subject_.version &&
         subject_.types == other.subject_.types && structure_ == other.structure_ &&
         without_ == other.without_ && is_planar_only_ == other.is_planar_only_;
}

ElementType Source::draw_type(Draw& draw, Emphasis emphasis) const {
  const std::vector<ElementType>& types = subject_.types;
  const auto has = [&](ElementType type) { return std::ranges::count(types, type) > 0; };
  // f32 has the most code paths in every runtime, and 8-bit types the most vector remainders.
  const std::int64_t ticket = is_huge(emphasis) ? 0 : draw.between(0, 99);
  const ElementType any = types[draw.between(0, std::ssize(types) - 1)];
  const std::int64_t usual_tickets = emphasis == Emphasis::seams ? 65 : 25;
  const std::int64_t f32_tickets = emphasis == Emphasis::blocked ? 85 : usual_tickets;
  if (ticket < f32_tickets) return has(ElementType::f32) ? ElementType::f32 : any;
  const ElementType narrow = ticket % 2 == 0 ? ElementType::i8 : ElementType::u8;
  const std::int64_t narrow_tickets = emphasis == Emphasis::plain_layer ? 60 : 45;
  return ticket < narrow_tickets && emphasis != Emphasis::none && has(narrow) ? narrow : any;
}

/// A declared p or divisor may be one that is never drawn.
void Source::use_declared_numbers(Draw& draw, Attributes& attributes) const {
  for (const auto& [name, allowed] : structure_.attributes) {
    const auto given = attributes.find(name);
    if (given == attributes.end() ||
        (name != "p" && name != "norm_type" && name != "divisor_override"))
      continue;
    given->second.items = {allowed.items[draw.between(0, std::ssize(allowed.items) - 1)]};
  }
}

std::optional<Case> Source::attempt(Draw& draw, Aim aim,
                                    const std::function<bool(const Attributes&)>& is_wanted) const {
  Draw values = draw.part(kValueBytes);
  Draw structure = draw.part(kStructureBytes);
  const OperatorVersion& version = *subject_.version;
  Case question{subject_.opset, version.op};
  const ElementType type = draw_type(structure, aim.emphasis);
  const bool shuns_indices = seeks_fast_path(aim.emphasis) || aim.emphasis == Emphasis::seams;
  const bool wants_indices = structure.percent(shuns_indices ? 10 : 55);
  question.indices = structure_.indices.value_or(wants_indices) && version.has_indices;
  aim.support = &structure_;
  aim.lanes = static_cast<std::int64_t>(64 / traits(type).bytes);
  structure.aim_at(aim);
  Draft draft(structure, version, question.attributes);
  Shape shape = speller_of(subject_.opset.family).draw_attributes(draft);
  use_declared_numbers(structure, question.attributes);
  if (is_wanted && !is_wanted(question.attributes)) return std::nullopt;
  if (element_count(shape).value_or(INT64_MAX) > kMostDeclaredElements) return std::nullopt;

  // Values come last, since many a structure is turned down.
  question.input = Tensor(type, std::move(shape));
  // Some opsets limit their pads, which only a case with a long window can exceed.
  const bool may_be_invalid = version.has("pad_mode");
  std::optional<Expectation> expectation;
  if (is_restricted_ || may_be_invalid) {
    const Lowering& lowering = expectation.emplace(question).lowering();
    if (lowering.violation || expectation->too_large() || !structure_.includes(*expectation) ||
        (is_planar_only_ && lowering.plan().layout != Layout::planar))
      return std::nullopt;
  }

  const Lowering sliding =
      aim.emphasis == Emphasis::seams && values.percent(85) ? lower(question) : Lowering();
  if (sliding.interpretations.empty()) {
    draw_values(values, question.input);
  } else {
    draw_sliding_values(values, question.input, sliding.plan());
  }
  if (aim.emphasis == Emphasis::plain_layer && values.percent(45))
    scatter_special_values(values, question.input);
  overwrite_values(question.input, draw.unread_bytes());
  const auto occurs = [&](const Situation* situation) {
    return occurs_in(*situation, expectation.value());
  };
  if (std::ranges::any_of(without_, occurs)) return std::nullopt;
  return question;
}

Case Source::valid(Draw& draw, Emphasis emphasis) const {
  for (int number = 0; number < kAttempts; ++number) {
    const Aim aim{.emphasis = number < kEmphaticAttempts ? emphasis : Emphasis::none};
    if (std::optional<Case> question = attempt(draw, aim)) return std::move(*question);
  }
  if (witness_.op.empty()) throw std::logic_error("no valid case of " + subject_.version->title());
  return witness_;
}

Case Source::invalid(Draw& draw) const {
  Draw mistake = draw.part(kValueBytes);
  return draw_invalid(mistake, valid(draw, Emphasis::none), subject_.foreign_types);
}

}  // namespace poolcheck
