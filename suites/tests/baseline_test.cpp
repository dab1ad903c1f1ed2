#include "poolcheck/suites/baseline.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <set>
#include <sstream>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/suites/tests/wrong_kernels.hpp"

namespace poolcheck {
namespace {

Baseline parse(const std::string& text) {
  std::istringstream stream(text);
  Baseline baseline;
  baseline.add(stream, "known.json");
  return baseline;
}

Baseline with_entry(const std::string& conditions) {
  return parse(R"({"format": 1, "entries": [{"reason": "known", "target": )" + conditions + "}]}");
}

Result gate_with(const std::string& conditions,
                 const Behaviour& behaviour = kernel_with(count_overhang)) {
  return gate(behaviour, onnx_22("AveragePool"), 400,
              {.policy = {.baseline = with_entry(conditions)}});
}

TEST(Baseline, AcceptsAFailureThatMeetsEveryCondition) {
  const Result result =
      gate_with(R"("fake", "versions": {"from": "1.2.0", "before": "1.10"}, "opsets": ["onnx"],
    "ops": ["AveragePool"], "dtypes": ["f64", "f32", "f16", "bf16"], "situations": ["overhang"], "kind": "value",
    "without": ["indices"], "rule": "onnx/overhang-divisor", "paths": ["only"])");
  EXPECT_TRUE(result.passed());
  EXPECT_GT(result.total().accepted, 0);
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_TRUE(result.findings[0].accepted());
  EXPECT_EQ(result.findings[0].reasons, std::vector<std::string>{"known"});
}

TEST(Baseline, AcceptsNothingThatMissesOneCondition) {
  for (const char* conditions :
       {R"("other")", R"("fake", "versions": {"from": "1.3"})",
        R"("fake", "versions": {"before": "1.2"})", R"("fake", "opsets": ["onnx:19"])",
        R"("fake", "ops": ["MaxPool"])", R"("fake", "dtypes": ["u8"])",
        R"("fake", "situations": ["overhang", "indices"])", R"("fake", "kind": "shape")",
        R"("fake", "without": ["indices", "Overhang"])", R"("fake", "rule": "onnx/divisor")",
        R"("fake", "paths": ["another"])"}) {
    const Tally tally = gate_with(conditions).total();
    EXPECT_EQ(tally.accepted, 0) << conditions;
    EXPECT_GT(tally.failed, 0) << conditions;
  }
}

TEST(Baseline, NotesAnEntryThatMayMeanAFailingTargetByAnotherSpelling) {
  const auto notes_of = [](const char* target, const Behaviour& behaviour) {
    return gate(behaviour, onnx_22("GlobalMaxPool"), 20,
                {.policy = {.baseline = with_entry(target)}})
        .notes;
  };
  const Behaviour wrong = kernel_with(nullptr, clamp_at_zero);
  EXPECT_EQ(notes_of(R"("fake:./x")", wrong),
            std::vector<std::string>{"No baseline entry is for fake. A target is matched as typed, "
                                     "and known.json: entries[0] is for fake:./x."});
  EXPECT_TRUE(notes_of(R"("fake:./x")", kernel_with(nullptr)).empty());
  EXPECT_TRUE(notes_of(R"("other:./x")", wrong).empty());
}

TEST(Baseline, ShowsAnUncoveredCaseOfAPartlyCoveredFinding) {
  const Result result = gate_with(R"("fake", "dtypes": ["f32"])");
  EXPECT_FALSE(result.passed());
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_EQ(result.findings[0].accepted_count, result.total().accepted);
  EXPECT_FALSE(result.findings[0].accepted());
  EXPECT_NE(result.findings[0].shrunk.input.type(), ElementType::f32);
}

TEST(Baseline, AnAcceptedHangSkipsOnlyTheCasesThatItDescribes) {
  const auto hang_on_f16 = [](const Case& question) {
    if (question.input.type() == ElementType::f16) ::pause();
    return kernel_with(count_overhang)(question);
  };
  const RunOptions options{
      .policy = {.baseline = with_entry(R"("fake", "dtypes": ["f16"], "kind": "timeout")")},
      .timeout = Seconds(0.5)};
  const Tally tally = gate(hang_on_f16, onnx_22("AveragePool"), 400, options).total();
  EXPECT_EQ(tally.accepted, 5);
  EXPECT_GT(tally.not_run, 0);
  EXPECT_GT(tally.passed, 250);
  EXPECT_GT(tally.failed, 0);
}

TEST(Baseline, ErrorsNameThePlaceAndTheNearestSpelling) {
  const auto error = [](const std::string& conditions) {
    return input_error_of([&] { with_entry(R"("t", )" + conditions); });
  };
  EXPECT_TRUE(contains(error(R"("op": ["MaxPool"])"),
                       "known.json:1: entries[0]: unknown key 'op'; did you mean 'ops'?"));
  EXPECT_TRUE(contains(error(R"("ops": ["Maxpool"])"), "did you mean 'MaxPool'?"));
  EXPECT_TRUE(contains(error(R"("ops": [])"), "ops is empty"));
  EXPECT_TRUE(contains(error(R"("situations": ["overhng"])"), "did you mean 'overhang'?"));
  EXPECT_TRUE(contains(error(R"("rule": "onnx/late-windw")"), "did you mean 'onnx/late-window'?"));
  EXPECT_TRUE(contains(error(R"("versions": {"from": "2,14"})"), "from must be a version"));
  EXPECT_TRUE(contains(input_error_of([] { parse(R"({"format": 2, "more": 1})"); }),
                       "baseline format 2 is unknown"));
}

// The format is released: the file never changes.
const std::string kGoldenBaseline =
#include "baseline.json.inc"
    ;

std::string golden_baseline_with(const std::vector<std::pair<std::string, std::string>>& changes) {
  std::string text = kGoldenBaseline;
  for (const auto& [from, to] : changes) text.replace(text.find(from), from.size(), to);
  return text;
}

TEST(Baseline, TheGoldenFileOpensHoweverItIsTyped) {
  const std::string typed = golden_baseline_with({{"{", "\xef\xbb\xbf# Ours.\r\n\r\n{ // All.\r"},
                                                  {R"("format": 1,)", "/* No format. */"},
                                                  {R"(["torch"])", R"(["Torch"])"},
                                                  {"f32", "Float32"},
                                                  {R"("overhang")", R"("OVERHANG")"},
                                                  {"value", "Value"},
                                                  {"torch/lp", "Torch/Lp"},
                                                  {"539db8015b44", "539DB8015B44"},
                                                  {"indices-per", "Indices-Per"}});
  for (const std::string& text : {kGoldenBaseline, typed}) {
    const Baseline baseline = parse(text);
    ASSERT_EQ(baseline.entries().size(), 2U);
    const BaselineEntry& first = baseline.entries()[0];
    EXPECT_EQ(first.reason, "Every condition.");
    EXPECT_TRUE(first.is_about("libtorch", "2.10") && !first.is_about("libtorch", "2.15"));
    EXPECT_EQ(first.selection.opsets, std::vector<Opset>{{"torch"}});
    EXPECT_EQ(first.selection.ops, std::vector<std::string>{"lp_pool2d"});
    EXPECT_EQ(first.selection.types, (std::vector{ElementType::f32, ElementType::bf16}));
    EXPECT_EQ(first.situations.at(0)->name, "overhang");
    EXPECT_EQ(first.kind, FailureKind::value);
    EXPECT_EQ(first.rule->id, "torch/lp-overhang");
    EXPECT_EQ(first.paths, std::vector<std::string>{"native"});
    const BaselineEntry& second = baseline.entries()[1];
    EXPECT_TRUE(second.accepts({.cause = "indices-per-plane"}));
    EXPECT_EQ(second.id, "539db8015b44");
    EXPECT_EQ(second.place, "known.json: entries[1]");
  }
}

TEST(Baseline, AnErrorNamesTheLineOfItsEntry) {
  const auto error_with = [](const char* from, const char* to) {
    return input_error_of([&] { parse(golden_baseline_with({{from, to}})); });
  };
  EXPECT_TRUE(contains(error_with(R"("id")", R"("di")"), "known.json:17: entries[1]: unknown key"));
  EXPECT_TRUE(
      contains(error_with("counts-", "count-"), "known.json:26: retired[0]: unknown cause"));
  EXPECT_TRUE(contains(error_with("retired", "retird"), "known.json:1: unknown key 'retird'"));
  EXPECT_TRUE(
      contains(error_with("note", "reason"), "known.json:6:14: the key 'reason' is repeated"));
}

TEST(Baseline, TheShippedOnesExcuseOnlyRuntimesAndOnlyNarrowly) {
  Baseline shipped;
  shipped.add_shipped();
  std::set<std::string> targets;
  for (const BaselineEntry& entry : shipped.entries()) {
    targets.insert(entry.target);
    EXPECT_FALSE(entry.from_version.empty() || entry.selection.opsets.empty()) << entry.reason;
    const int conditions = (entry.selection.ops.empty() ? 0 : 1) + (entry.kind ? 1 : 0) +
                           (entry.situations.empty() ? 0 : 1) + (entry.rule == nullptr ? 0 : 1);
    EXPECT_TRUE(entry.cause != nullptr || conditions >= 2) << entry.reason;
    if (entry.target != "libtorch") continue;
    // On the other opsets it is the oracle.
    EXPECT_EQ(entry.selection.opsets, std::vector<Opset>{{"torch"}});
    EXPECT_FALSE(entry.selection.ops.empty() || !entry.kind) << entry.reason;
  }
  EXPECT_EQ(targets, (std::set<std::string>{"libtorch", "mindspore", "onnx-reference",
                                            "onnxruntime", "openvino", "tract"}));
}

TEST(Baseline, AnEntryWithACauseCoversThatCauseOnly) {
  EXPECT_TRUE(gate_with(R"("fake", "cause": "counts-overhang")").passed());
  // It reproduces each of these failures too, but is not what the target does.
  EXPECT_EQ(gate_with(R"("fake", "cause": "divides-by-kernel")").total().accepted, 0);
}

TEST(Baseline, AnEntryCoversNoRivalOfItsCauseInASlowTarget) {
  const auto tally_with = [](const std::string& cause) {
    const Baseline baseline = with_entry(R"("fake", "cause": ")" + cause + '"');
    return brief_gate(kernel_with(count_overhang), onnx_22("AveragePool"), 400,
                      {.policy = {.baseline = baseline}})
        .total();
  };
  EXPECT_EQ(tally_with("counts-overhang").failed, 0);
  const Tally under_rival = tally_with("divides-by-kernel");
  EXPECT_EQ(under_rival.accepted, 0);
  EXPECT_GT(under_rival.failed, 0);
}

TEST(Baseline, KeepsDiagnosisToTheCatalogueOfItsCausesAndIds) {
  const auto edition_of = [](std::initializer_list<std::pair<std::string, std::string>> files) {
    Baseline baseline;
    baseline.add_shipped();
    for (const auto& [head, key] : files) {
      std::stringstream text;
      text << R"({"format": 1, )" << head << R"("entries": [{"reason": "r", "target": "fake", )"
           << key << "}]}";
      baseline.add(text, "known.json");
    }
    for (const BaselineEntry& entry : baseline.entries()) {
      if (entry.cause == nullptr) continue;
      EXPECT_EQ(entry.cause, &cause_named(entry.cause->name, baseline.edition()));
    }
    return baseline.edition();
  };
  const std::string id = R"("id": "ab")";
  const std::string second = R"("catalogue": 2, )";
  EXPECT_EQ(edition_of({{"", R"("kind": "shape")"}}), kNewestEdition);
  EXPECT_EQ(edition_of({{"", id}}), 1);
  EXPECT_EQ(edition_of({{second, id}}), 2);
  EXPECT_EQ(edition_of({{"", R"("cause": "finite-fill")"}}), 2);
  EXPECT_TRUE(
      contains(input_error_of([&] { edition_of({{"", id}, {second, id}}); }), "of catalogue 1"));
  EXPECT_TRUE(contains(input_error_of([&] { edition_of({{R"("catalogue": 99, )", id}}); }),
                       "catalogue is 99"));
}

// A released edition must not change, or baselines of it would fail.
TEST(Baseline, TheFirstCatalogueStands) {
  int variants = 0;
  for (const Cause& cause : causes(1)) variants += cause.variants;
  EXPECT_EQ(causes(1).size(), 126U);
  EXPECT_EQ(variants, 198);
}

}  // namespace
}  // namespace poolcheck
