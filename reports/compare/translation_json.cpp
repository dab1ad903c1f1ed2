#include <cmath>
#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/translation/runs.hpp"
#include "poolcheck/reports/compare/documents.hpp"
#include "poolcheck/reports/compare/example_text.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

namespace step = translation::step;

/// Builds an object key by key, which compiles much faster than the library's brace lists.
class JsonObject {
 public:
  JsonObject& with(const char* key, Json value) {
    json_[key] = std::move(value);
    return *this;
  }
  Json take() { return std::move(json_); }

 private:
  Json json_ = Json::object();
};

/// A case, but for the data.
Json header_json(const translation::Header& header) {
  Json json = to_json(case_of(header, Tensor(header.type, {0})));
  json["input"]["shape"] = header.shape;
  json["input"].erase("data");
  return json;
}

Json example_json(const translation::Counterexample& example) {
  Json cases = Json::array();
  for (const bool is_first : {true, false}) {
    Case question = is_first ? example.first : example.second;
    question.expected = is_first ? example.first_answer : example.second_answer;
    cases.push_back(to_json(question));
  }
  return cases;
}

Json fill_json(Number fill) {
  return std::isinf(fill) ? Json("-inf") : Json(static_cast<std::int64_t>(fill));
}

JsonObject named(const char* kind) { return JsonObject().with("step", kind); }

JsonObject fields(const step::MoveAxis& move) {
  return named("move-axis").with("from", move.from).with("to", move.to);
}
JsonObject fields(const step::Unsqueeze& one) { return named("unsqueeze").with("axis", one.axis); }
JsonObject fields(const step::Squeeze& one) { return named("squeeze").with("axis", one.axis); }
JsonObject fields(const step::Reshape& one) { return named("reshape").with("shape", one.shape); }
JsonObject fields(const step::Cast& one) {
  return named("cast").with("dtype", std::string(name(one.type)));
}
JsonObject fields(const step::Abs& /*one*/) { return named("abs"); }
JsonObject fields(const step::Power& one) { return named("power").with("p", one.p); }
JsonObject fields(const step::Root& one) { return named("root").with("p", one.p); }
JsonObject fields(const step::Pad& pad) {
  return named("pad")
      .with("begin", pad.begin)
      .with("end", pad.end)
      .with("fill", fill_json(pad.fill));
}
JsonObject fields(const step::Unfold& unfold) {
  return named("unfold")
      .with("positions", unfold.positions)
      .with("row_length", unfold.row_length)
      .with("fill", fill_json(unfold.fill));
}
JsonObject fields(const step::Pool& pool) {
  return named("pool").with("case", header_json(pool.header));
}
JsonObject fields(const step::Slice& slice) {
  return named("slice").with("begin", slice.begin).with("end", slice.end);
}
JsonObject fields(const step::Scale& scale) {
  return named(scale.divides ? "divide" : "multiply")
      .with("constant", scale.constant)
      .with("factors", scale.factors);
}
JsonObject fields(const step::Round& round) {
  const bool truncates = round.rounding == IntegerRounding::toward_zero;
  return named("round").with("mode", truncates ? "toward-zero" : "half-to-even");
}
JsonObject fields(const step::Renumber& renumber) {
  return named("renumber")
      .with("from_steps", translation::index_steps_of(renumber.from))
      .with("from_shape", input_shape(renumber.from))
      .with("to_steps", translation::index_steps_of(renumber.to))
      .with("dtype", std::string(name(renumber.to.indices->type)));
}

Json recipe_json(const translation::Recipe& recipe) {
  Json steps = Json::array();
  for (const translation::Step& one : recipe.steps) {
    JsonObject object = std::visit([](const auto& kind) { return fields(kind); }, one);
    steps.push_back(object.with("text", to_string(one)).take());
  }
  return JsonObject()
      .with("every_size", recipe.every_size)
      .with("caveat", recipe.caveat.empty() ? Json() : Json(recipe.caveat))
      .with("steps", std::move(steps))
      .take();
}

Json obvious_json(const translation::ObviousMapping& obvious) {
  Json differences = Json::array();
  for (const translation::Discrepancy& one : obvious.discrepancies) {
    differences.push_back(JsonObject()
                              .with("aspect", std::string(name(one.aspect)))
                              .with("rules", rule_ids(one.rules))
                              .take());
  }
  return JsonObject()
      .with("case", header_json(obvious.header))
      .with("means_the_same", obvious.means_the_same())
      .with("lost", obvious.lost)
      .with("differences", std::move(differences))
      .with("counterexample",
            obvious.counterexample ? example_json(*obvious.counterexample) : Json())
      .take();
}

Json equivalent_json(const Case& source, const translation::Translation& translation) {
  const translation::Equivalent& equivalent = *translation.equivalent;
  const bool has_condition = equivalent.fails_when.is_known && !equivalent.fails_when.never();
  return JsonObject()
      .with("case", to_json(translated_case(source, translation)))
      .with("every_size", equivalent.every_size)
      .with("fails_when", has_condition ? Json(to_string(equivalent.fails_when)) : Json())
      .with("open", rule_ids(equivalent.open_rules))
      .take();
}

Json difference_json(const translation::OpsetComparison& comparison,
                     const translation::Difference& difference) {
  std::vector<std::string> types;
  types.reserve(difference.types.size());
  for (const ElementType type : difference.types) types.emplace_back(name(type));
  const bool is_one_sided =
      difference.reading || difference.aspect == translation::Aspect::validity;
  return JsonObject()
      .with("text", difference_title(comparison, difference) + " " + condition_text(difference))
      .with("aspect", std::string(name(difference.aspect)))
      .with("rules", rule_ids(difference.rules))
      .with("omitted", difference.omitted.empty() ? Json() : Json(difference.omitted))
      .with("reading", difference.reading ? Json(difference.reading->text()) : Json())
      .with("only_in", is_one_sided ? Json(to_string(comparison.opsets[difference.side])) : Json())
      .with("operators", Json::array({difference.operators[0], difference.operators[1]}))
      .with("dtypes", types.empty() ? Json() : Json(types))
      .with("condition", difference.condition)
      .with("exact", difference.is_exact)
      .with("layers", difference.layers)
      .with("example", example_json(difference.example))
      .take();
}

}  // namespace

std::string translation_json(const Case& source, const translation::Translation& translation) {
  const bool has_none = !translation.violation && !translation.equivalent;
  const auto& nearest = translation.nearest_counterexample;
  const Rule* nan_rule = translation.looser_nan_rule;
  return visible_json(to_text(
      JsonObject()
          .with("name", source.name.empty() ? Json() : Json(source.name))
          .with("source", header_json(translation.source))
          .with("to", to_string(translation.to))
          .with("invalid", translation.violation ? Json(translation.violation->why) : Json())
          .with("open", rule_ids(translation.open_rules))
          .with("equivalent",
                translation.equivalent ? equivalent_json(source, translation) : Json())
          .with("why_not", has_none ? Json(translation.why_not) : Json())
          .with("nearest_counterexample", nearest ? example_json(*nearest) : Json())
          .with("obvious", translation.obvious ? obvious_json(*translation.obvious) : Json())
          .with("recipe", translation.recipe ? recipe_json(*translation.recipe) : Json())
          .with("looser_nan_rule", nan_rule != nullptr ? Json(nan_rule->id) : Json())
          .take()));
}

std::string comparison_json(const translation::OpsetComparison& comparison) {
  Json differences = Json::array();
  for (const translation::Difference& difference : comparison.differences)
    differences.push_back(difference_json(comparison, difference));
  Json gaps = Json::array();
  for (const translation::Gap& gap : comparison.gaps) {
    gaps.push_back(JsonObject()
                       .with("only_in", to_string(comparison.opsets[gap.side]))
                       .with("what", gap.what)
                       .with("operators", gap.operators)
                       .take());
  }
  return to_text(JsonObject()
                     .with("opsets", std::vector{to_string(comparison.opsets[0]),
                                                 to_string(comparison.opsets[1])})
                     .with("layers", comparison.layers)
                     .with("differences", std::move(differences))
                     .with("gaps", std::move(gaps))
                     .take());
}

}  // namespace poolcheck::reports
