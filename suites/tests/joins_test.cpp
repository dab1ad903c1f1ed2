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
  EXPECT_EQ(causes_beside_unnamed({.id = "b", .count = 100}), withheld);
  EXPECT_EQ(causes_beside_unnamed({.id = "b", .count = 101}), kept);
  EXPECT_EQ(causes_beside_unnamed({.id = "b", .count = 101, .is_doubtful = true}), withheld);
  EXPECT_EQ(causes_beside_unnamed({.id = "b", .count = 1, .is_accepted = true}).size(), 2U);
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

TEST(Joins, ANewPartOfAnAcceptedFindingStillFails) {
  const Result result = result_of({{.id = "a", .is_accepted = true}, {.id = "b", .kernel = 3}});
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_FALSE(result.passed());
  EXPECT_EQ(result.findings[0].shrunk.attributes.at("kernel_shape"), Attribute::list({3}));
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
}

TEST(Joins, RunsThatShareAPartHaveTheSameFinding) {
  Result earlier = result_of({{"a"}, {"b"}});
  const Result later = result_of({{.id = "b", .kernel = 3}, {"c"}});
  ASSERT_EQ(later.findings.at(0).id, "c");
  const Changes changes = changes_between(earlier, later);
  EXPECT_EQ(changes.unchanged.size(), 1U);
  EXPECT_TRUE(changes.added.empty() && changes.fixed.empty() && changes.untested.empty());
  add_result(earlier, later);
  ASSERT_EQ(earlier.findings.size(), 1U);
  EXPECT_EQ(earlier.findings[0].id, "a");
  EXPECT_EQ(earlier.findings[0].parts, (Ids{"a", "b", "c"}));
}

}  // namespace
}  // namespace poolcheck
