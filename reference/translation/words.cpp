#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/reference/translation/runs.hpp"
#include "poolcheck/reference/translation/translation.hpp"

namespace poolcheck::translation {
namespace {

void append(std::string& text, std::string_view separator, const std::string& part) {
  if (!text.empty()) text += separator;
  text += part;
}

std::string list_text(const std::vector<std::int64_t>& values) {
  return poolcheck::to_string(values);
}

std::string scalar_text(const Scalar& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{}", *real);
  const auto* text = std::get_if<std::string>(&value);
  return text == nullptr ? "null" : printable(*text);
}

std::string clause_text(const SizeClause& clause) {
  const std::string& axis = clause.name;
  std::string text;
  if (clause.least == clause.most) return fmt::format("{} = {}", axis, clause.least);
  if (clause.least > 1) text = fmt::format("{} > {}", axis, clause.least - 1);
  if (clause.most != SizeClause{}.most) {
    text = clause.least > 1 ? fmt::format("{} is {} to {}", axis, clause.least, clause.most)
                            : fmt::format("{} < {}", axis, clause.most + 1);
  }
  if (clause.period == 1) return text;
  std::string remainders;
  if (clause.period > 2 && std::ssize(clause.remainders) == clause.period - 1) {
    std::int64_t absent = 0;
    while (std::ranges::count(clause.remainders, absent) > 0) ++absent;
    remainders = fmt::format("is not {}", absent);
  } else if (clause.remainders.size() == 1) {
    remainders = fmt::format("= {}", clause.remainders.front());
  } else if (const std::int64_t span = clause.remainders.back() - clause.remainders.front();
             span > 1 && span + 1 == std::ssize(clause.remainders)) {
    remainders = fmt::format("is {} to {}", clause.remainders.front(), clause.remainders.back());
  } else {
    remainders = "is in " + list_text(clause.remainders);
  }
  append(text, " and ", fmt::format("{} mod {} {}", axis, clause.period, remainders));
  return text;
}

/// "[2, 3 (110 times), 2]"
std::string factors_text(const std::vector<std::int64_t>& factors) {
  std::string text;
  for (auto first = factors.begin(); first != factors.end();) {
    const auto end =
        std::find_if(first, factors.end(), [&](std::int64_t next) { return next != *first; });
    const bool is_long = end - first > 3;
    append(text, ", ",
           is_long ? fmt::format("{} ({} times)", *first, end - first) : std::to_string(*first));
    first = is_long ? end : first + 1;
  }
  return "[" + text + "]";
}

/// "36*x0 + 12*x1 + x2 as i64", where x0 is the position along axis 0.
std::string numbering_text(const Plan& plan) {
  const std::vector<std::int64_t> steps = index_steps_of(plan);
  std::string text;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i] == 0) continue;
    append(text, " + ", steps[i] == 1 ? fmt::format("x{}", i) : fmt::format("{}*x{}", steps[i], i));
  }
  return fmt::format("{} as {}", text, name(plan.indices->type));
}

std::string fill_text(Number fill) {
  if (std::isinf(fill)) return "-inf";
  return fill == 0 ? "zeros" : std::to_string(static_cast<std::int64_t>(fill));
}

struct StepWords {
  std::string brief;
  std::string full;
};

StepWords words_for(const step::MoveAxis& move) {
  return {"transpose",
          fmt::format("transpose, so that axis {} becomes axis {}", move.from, move.to)};
}
StepWords words_for(const step::Unsqueeze& unsqueeze) {
  return {"unsqueeze", fmt::format("insert an axis of size 1 at {}", unsqueeze.axis)};
}
StepWords words_for(const step::Squeeze& squeeze) {
  return {"squeeze", fmt::format("remove axis {}", squeeze.axis)};
}
StepWords words_for(const step::Reshape& reshape) {
  return {"reshape", "reshape to " + list_text(reshape.shape)};
}
StepWords words_for(const step::Cast& cast) {
  const std::string brief = fmt::format("cast to {}", name(cast.type));
  return {brief, is_float(cast.type) ? brief : brief + ", saturating, with NaN as 0"};
}
StepWords words_for(const step::Abs& /*abs*/) { return {"abs", "take absolute values"}; }
StepWords words_for(const step::Power& raise) {
  return {"power", fmt::format("raise to the power {}", raise.p)};
}
StepWords words_for(const step::Root& take_root) {
  return {"root", fmt::format("raise to the power 1/{}", take_root.p)};
}
StepWords words_for(const step::Pad& pad) {
  const std::string brief = "pad with " + fill_text(pad.fill);
  return {brief, fmt::format("{}: {} in front and {} behind", brief, list_text(pad.begin),
                             list_text(pad.end))};
}
StepWords words_for(const step::Unfold& unfold) {
  return {
      "gather the windows",
      fmt::format("gather the elements of each window into a row of {0}, filled up with {1}, in "
                  "a tensor [1, windows, {0}]",
                  unfold.row_length, fill_text(unfold.fill))};
}
StepWords words_for(const step::Pool& pool) { return {pool.header.op, to_string(pool.header)}; }
StepWords words_for(const step::Slice& slice) {
  return {"slice", fmt::format("slice off {} in front and {} behind", list_text(slice.begin),
                               list_text(slice.end))};
}
StepWords words_for(const step::Scale& scale) {
  std::string parts = scale.constant == 1 ? "" : std::to_string(scale.constant);
  for (std::size_t i = 0; i < scale.factors.size(); ++i) {
    if (!scale.factors[i].empty())
      append(parts, " and by ", fmt::format("{} along axis {}", factors_text(scale.factors[i]), i));
  }
  const std::string brief = scale.divides ? "divide" : "multiply";
  return {brief, brief + " by " + parts};
}
StepWords words_for(const step::Round& round) {
  const bool truncates = round.rounding == IntegerRounding::toward_zero;
  return {"round", truncates ? "round toward zero" : "round to the nearest, a half to even"};
}
StepWords words_for(const step::Renumber& renumber) {
  std::string text = fmt::format(
      "renumber the indices from {} to {}, where x0, x1, ... are an "
      "element's coordinates",
      numbering_text(renumber.from), numbering_text(renumber.to));
  if (renumber.from_rows) {
    text += ", first in the rows and then in the input";
  } else if (std::ranges::count(renumber.shift, 0) < std::ssize(renumber.shift)) {
    text += ", first with and then without the padding";
  }
  const bool has_fill =
      renumber.from_rows || input_shape(renumber.from) != input_shape(renumber.to);
  text += "; the factors follow the shape, here " + list_text(input_shape(renumber.to));
  if (has_fill) text += "; a fill value's index becomes that of its window's first element";
  return {"renumber the indices", text};
}

StepWords step_words(const Step& one) {
  return std::visit([](const auto& kind) { return words_for(kind); }, one);
}

}  // namespace

std::string to_string(const Header& header) {
  std::string arguments;
  for (const auto& [key, attribute] : header.attributes) {
    std::string value;
    for (const Scalar& item : attribute.items) append(value, ", ", scalar_text(item));
    append(arguments, ", ", printable(key) + "=" + (attribute.is_list ? "[" + value + "]" : value));
  }
  return fmt::format("{}({}){}", printable(header.op), arguments,
                     header.indices ? " with indices" : "");
}

std::string to_string(const SizeCondition& condition) {
  if (!condition.is_known) return "some sizes, which are too many to work out";
  if (condition.never()) return "never";
  if (condition.always()) return "always";
  std::string text;
  for (const std::vector<SizeClause>& clauses : condition.alternatives) {
    std::string all;
    for (const SizeClause& clause : clauses) append(all, " and ", clause_text(clause));
    const bool needs_brackets =
        condition.alternatives.size() > 1 && all.find(" and ") != std::string::npos;
    append(text, " or ", needs_brackets ? "(" + all + ")" : all);
  }
  return text;
}

std::string to_string(const Discrepancy& discrepancy) {
  std::string rules;
  for (const Rule* rule : discrepancy.rules) append(rules, ", ", rule->id);
  return std::string(phrase(discrepancy.aspect)) + (rules.empty() ? "" : " (" + rules + ")");
}

std::string to_string(const Step& step) { return step_words(step).full; }

std::string outline(const Recipe& recipe) {
  std::string text;
  for (const Step& one : recipe.steps) append(text, ", ", step_words(one).brief);
  return text;
}

}  // namespace poolcheck::translation
