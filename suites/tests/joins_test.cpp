#include <gtest/gtest.h>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/suites/baseline.hpp"
#include "poolcheck/suites/baseline_update.hpp"
#include "poolcheck/suites/changes.hpp"
#include "poolcheck/suites/merge.hpp"

namespace poolcheck {
namespace {

/// A group of failures, as an investigation leaves it.
struct Part {
  std::string id;
  std::set<std::string> situations{"overhang"};
  std::int64_t count = 100;
  std::int64_t kernel = 2;
  std::string op = "MaxPool";
  FailureKind kind = FailureKind::value;
  std::optional<std::string> cause;
  bool is_doubtful = false;
  bool is_accepted = false;
  std::vector<std::string> rivals;
};

Result result_of(const std::vector<Part>& parts) {
  Evidence evidence;
  for (const Part& part : parts) {
    Finding finding{.id = part.id, .target = "fake", .kind = part.kind, .cause = part.cause};
    finding.shrunk = {{"onnx", 22},
                      part.op,
                      {{"kernel_shape", Attribute::list({part.kernel})}},
                      false,
                      Tensor(ElementType::f32, {1, 1, 9})};
    if (part.kind == FailureKind::value) finding.wrong_elements = {0};
    if (part.is_accepted) finding.reasons = {"known"};
    const Circumstances shared{part.count, part.situations, {"f32"}};
    evidence.groups[part.id] = {
        {0}, {}, shared, {{finding, {}, shared, {0}, part.is_doubtful, part.rivals}}};
    evidence.counts[{{"onnx", 22}, part.op, "fake", {part.id}}] = part.count;
  }
  Result result;
  draw_conclusions(evidence, result);
  return result;
}

using Ids = std::vector<std::string>;

TEST(Joins, RootsWithTheSameConditionsAreOneFindingUnderTheIdOfTheSimplest) {
  const Result result = result_of({{.id = "a", .kernel = 3}, {"b"}, {.id = "c", .kernel = 4}});
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_EQ(result.findings[0].id, "b");
  EXPECT_EQ(result.findings[0].parts, (Ids{"a", "b", "c"}));
  EXPECT_EQ(result.findings[0].count, 300);
  EXPECT_EQ(result.total().failed, 300);
}

TEST(Joins, OtherConditionsKindsOrReductionsStayApart) {
  for (const Part& other :
       {Part{"b", {"overhang", "dilation"}, 1}, Part{"b", {"dilation"}},
        Part{.id = "b", .op = "LpPool"}, Part{.id = "b", .kind = FailureKind::shape}})
    EXPECT_EQ(result_of({{"a"}, other}).findings.size(), 2U);
  EXPECT_EQ(result_of({{"a", {}}, {"b", {}}}).findings.size(), 2U);
}

TEST(Joins, ANameThatFitsByChanceIsWithheld) {
  const auto causes_beside_unnamed = [](Part named) {
    named.cause = "zero-padding";
    Ids causes;
    for (const Finding& finding : result_of({{.id = "a", .kernel = 5}, named}).findings)
      causes.push_back(finding.id + " " + finding.cause.value_or("none"));
    return causes;
  };
  const Ids withheld{"a none"};
  const Ids kept{"a none", "b zero-padding"};
  const std::set<std::string> narrower{"overhang", "dilation"};
  EXPECT_EQ(causes_beside_unnamed({.id = "b", .count = 1}), kept);
  EXPECT_EQ(causes_beside_unnamed({.id = "b", .count = 500, .is_doubtful = true}), withheld);
  EXPECT_EQ(causes_beside_unnamed({.id = "b", .is_doubtful = true, .is_accepted = true}), kept);
  Part rare{.id = "b", .situations = narrower, .count = 25, .is_doubtful = true};
  EXPECT_EQ(causes_beside_unnamed(rare), withheld);
  rare.count = 26;
  EXPECT_EQ(causes_beside_unnamed(rare), kept);
  EXPECT_EQ(causes_beside_unnamed({"b", narrower, 1}), kept);
  EXPECT_EQ(causes_beside_unnamed({.id = "b", .situations = {"dilation"}, .is_doubtful = true}),
            kept);
}

TEST(Joins, ATieGoesToTheCauseThatOtherFailuresBearOut) {
  const Part tied{.id = "a", .cause = "starts-at-zero", .rivals = {"zero-padding"}};
  Part other{.id = "b", .kernel = 3, .cause = "zero-padding"};
  const Result result = result_of({tied, other});
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_EQ(result.findings[0].cause, "zero-padding");
  EXPECT_EQ(result.findings[0].count, 200);
  other.cause = "zero-overhang";
  EXPECT_EQ(result_of({tied, other}).findings.size(), 2U);
}

TEST(Joins, ANewFaultDoesNotJoinAnAcceptedOne) {
  const Result result = result_of({{.id = "a", .is_accepted = true}, {"b"}});
  EXPECT_EQ(result.findings.size(), 2U);
  EXPECT_FALSE(result.passed());
}

TEST(Joins, OneEntryCoversEveryPartThatAnUpdateHasSeen) {
  const ScratchFolder folder;
  const std::string file = folder.path() / "known.json";
  for (Result result : {result_of({{"a"}, {"b"}}), result_of({{"b"}, {"c"}})}) {
    result.baseline = {{.place = file + ": entries[0]"}};
    folder.write("known.json", update_baseline(file, result));
  }
  Baseline baseline;
  baseline.add_file(file);
  ASSERT_EQ(baseline.entries().size(), 1U);
  for (const char* id : {"a", "b", "c"}) EXPECT_TRUE(baseline.entries()[0].accepts({id})) << id;
  EXPECT_FALSE(baseline.entries()[0].accepts({"d"}));

  // The name that "c" stood for is no longer in doubt.
  Result named = result_of({{.id = "c", .cause = "zero-padding"}});
  EXPECT_FALSE(baseline.entries()[0].accepts(named.findings.at(0)));
  named.baseline = {{.place = file + ": entries[0]"}};
  update_baseline(file, named);
  EXPECT_TRUE(contains(named.notes.at(0), "1 added, 0 widened"));
}

TEST(Joins, OnlyAFurtherPartMakesAFindingNew) {
  const Result whole = result_of({{"a"}, {.id = "b", .kernel = 3}});
  const Result part = result_of({{"b"}});
  const Changes fewer = changes_between(whole, part);
  EXPECT_EQ(fewer.unchanged.size(), 1U);
  EXPECT_TRUE(fewer.added.empty() && fewer.fixed.empty() && fewer.untested.empty());
  EXPECT_EQ(changes_between(part, whole).added.size(), 1U);
}

TEST(Joins, RunsThatShareAPartAddUpToOneFindingInAnyOrder) {
  const Result apart = result_of({{"a", {"dilation"}}, {.id = "c", .kernel = 3}});
  const Result joined = result_of({{"a"}, {"b"}, {"c"}});
  for (auto [sum, more] : {std::pair(apart, joined), std::pair(joined, apart)}) {
    add_result(sum, more);
    ASSERT_EQ(sum.findings.size(), 1U);
    EXPECT_EQ(sum.findings[0].id, "a");
    EXPECT_EQ(sum.findings[0].parts, (Ids{"a", "b", "c"}));
    EXPECT_EQ(sum.findings[0].count, 500);
  }
}

}  // namespace
}  // namespace poolcheck
