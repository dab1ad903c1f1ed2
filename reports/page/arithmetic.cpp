#include "poolcheck/reports/page/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

std::optional<Number> element_at(const Tensor& tensor, const Shape& at) {
  const auto position = position_in(tensor.shape(), at);
  return position ? std::optional(tensor.at(*position)) : std::nullopt;
}

const char* what_divisor_counts(Divisor::Count count) {
  switch (count) {
    case Divisor::Count::real_taps: return "counts only taps on the input";
    case Divisor::Count::padded_taps: return "counts padding, but no overhang";
    case Divisor::Count::all_taps: return "counts padding and overhang too";
    case Divisor::Count::fixed: break;
  }
  return "is the same for every window";
}

}  // namespace

Working::Working(const Finding& finding, const Plan& plan, const Window& window, Shape at)
    : finding_(finding),
      plan_(plan),
      window_(window),
      expected_(std::get<Outputs>(finding.expected)),
      at_(std::move(at)),
      position_(position_in(expected_.output.shape(), at_)) {}

std::int64_t Working::divisor() const {
  const std::int64_t least = plan_.divisor.at_least_one ? 1 : 0;
  switch (plan_.divisor.count) {
    case Divisor::Count::real_taps: return std::max<std::int64_t>(std::ssize(window_.taps), least);
    case Divisor::Count::padded_taps: return std::max(window_.padded_taps, least);
    case Divisor::Count::all_taps: return window_.all_taps;
    case Divisor::Count::fixed: break;
  }
  return plan_.divisor.value;
}

bool Working::is_wrong(FailureKind kind) const {
  return finding_.kind == kind && position_ &&
         std::ranges::binary_search(finding_.wrong_elements, *position_);
}

std::optional<std::int64_t> Working::winner() const {
  if (plan_.reduction != Reduction::maximum || !position_) return {};
  const Number greatest = expected_.output.at(*position_);
  const auto index = expected_.indices ? element_at(*expected_.indices, at_) : std::nullopt;
  for (const Tap& tap : window_.taps) {
    const Number value = finding_.shrunk.input.at(tap.offset);
    const bool is_greatest = value == greatest || (std::isnan(value) && std::isnan(greatest));
    if (is_greatest && (!index || *index == static_cast<Number>(tap.index))) return tap.offset;
  }
  return {};
}

std::optional<Number> Working::wrong_index() const {
  const Outputs* actual = actual_outputs(finding_);
  if (!is_wrong(FailureKind::index) || actual == nullptr || !actual->indices) return {};
  return element_at(*actual->indices, at_);
}

Html Working::formula(std::size_t most_terms) const {
  const bool is_sum = plan_.reduction == Reduction::average ||
                      (plan_.reduction == Reduction::lp && std::isfinite(plan_.p));
  const bool has_powers = is_sum && plan_.reduction == Reduction::lp;
  const std::string p = element_text(ElementType::f64, plan_.p);
  const std::size_t count = window_.taps.size();
  Html terms;
  for (std::size_t i = 0; i < std::min(count, most_terms); ++i) {
    std::string term = element_text(plan_.type, finding_.shrunk.input.at(window_.taps[i].offset));
    if (plan_.reduction == Reduction::lp && plan_.absolute) {
      term.insert(0, "|").append("|");
    } else if (term.starts_with('-') && (has_powers || (is_sum && i > 0))) {
      term.insert(0, "(").append(")");
    }
    if (i > 0) terms += is_sum ? " + " : ", ";
    terms += has_powers ? markup("{}<sup>{}</sup>", {term, p}) : Html(term);
  }
  if (count > most_terms) {
    const auto rest = static_cast<std::int64_t>(count - most_terms);
    terms += (is_sum ? " + … " : ", … ") + grouped(rest) + " more";
  }
  if (count == 0) terms = "nothing";

  Html html = markup(is_sum ? "({})" : "max({})", {terms});
  if (has_powers) html += markup("<sup>1/{}</sup>", {p});
  if (plan_.reduction == Reduction::average ||
      (plan_.reduction == Reduction::lp && divisor() != 1)) {
    html += markup(R"( / <b class="divisor">{}</b>)", {std::to_string(divisor())});
  }
  return html;
}

Html Working::answer(const Outputs& outputs) const {
  const auto value = element_at(outputs.output, at_);
  if (!value) return "no such element";
  std::string text = element_text(outputs.output.type(), *value);
  if (const auto index = outputs.indices ? element_at(*outputs.indices, at_) : std::nullopt) {
    text += " at index " + element_text(outputs.indices->type(), *index);
  }
  return text;
}

/// Any wrong average is some quotient of its sum, so this is told only where the rule is on that.
std::string Working::implied_divisor() const {
  const Outputs* actual = actual_outputs(finding_);
  if (plan_.reduction != Reduction::average || !is_float(plan_.type) || actual == nullptr ||
      !is_wrong(FailureKind::value) || finding_.rule.id.find("divisor") == std::string::npos) {
    return {};
  }
  Number sum = 0;
  for (const Tap& tap : window_.taps) sum += finding_.shrunk.input.at(tap.offset);
  const Number given = element_at(actual->output, at_).value_or(kNaN);
  const Number implied = std::round(sum / given);
  if (!std::isnormal(implied) || round_to(plan_.type, sum / implied) != given) return {};
  return ", the same sum / " + element_text(ElementType::f64, implied);
}

Html Working::equation(std::size_t most_terms) const {
  Html html = markup("<span>output{}", {to_string(at_)});
  html += position_ ? markup(" = {} = <b>{}</b></span>", {formula(most_terms), answer(expected_)})
                    : Html::verbatim(" should not exist</span>");
  const Outputs* actual = actual_outputs(finding_);
  if (actual == nullptr || actual->output.rank() != std::ssize(at_)) return html;
  const bool differs = is_wrong(FailureKind::value) || is_wrong(FailureKind::index) ||
                       position_.has_value() != element_at(actual->output, at_).has_value();
  html += markup(differs ? " <mark>✕ actual: {}{}</mark>" : " <i>actual: {}{}</i>",
                 {answer(*actual), implied_divisor()});
  return html;
}

std::string Working::account() const {
  const std::int64_t real = std::ssize(window_.taps);
  std::vector<std::string> parts;
  const auto add = [&](std::int64_t count, const char* where) {
    if (count > 0) parts.push_back(count < window_.all_taps ? grouped(count) + where : where);
  };
  add(real, " on the input");
  add(window_.padded_taps - real, " on padding");
  add(window_.all_taps - window_.padded_taps, " overhanging");
  std::string text = position_ ? "The window has " : "One more stride would give a window of ";
  text += counted(window_.all_taps, "tap") + (parts.size() > 1 ? ": " : ",") + joined(parts) + ".";
  if (position_ && plan_.reduction == Reduction::average) {
    text += " The divisor, " + grouped(divisor()) + ", " + what_divisor_counts(plan_.divisor.count);
    text += plan_.divisor.at_least_one && real == 0 ? ", and is at least 1." : ".";
  }
  return text;
}

}  // namespace poolcheck::reports
