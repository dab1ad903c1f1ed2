#include "poolcheck/reports/results_json.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "samples.hpp"

namespace poolcheck {
namespace {

constexpr const char* kGolden =
#include "results.json.inc"
    ;

// The format is released: a key may be added to the golden file, but none changed or removed.
TEST(ResultsJson, MatchesTheGoldenFile) { EXPECT_EQ(results_json(failing_result()), kGolden); }

TEST(ResultsJson, CasesAndAnswersReadBackUnchanged) {
  const Result result = failing_result();
  const Json findings = Json::parse(results_json(result)).at("findings");
  ASSERT_EQ(findings.size(), result.findings.size());
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = result.findings[i];
    EXPECT_TRUE(case_from_json(findings[i].at("case")) == finding.shrunk);
    EXPECT_TRUE(answer_from_json(findings[i].at("expected"), ElementType::f32) == finding.expected);
    const Json* actual = find_member(findings[i], "actual");
    ASSERT_EQ(actual != nullptr, finding.actual.has_value());
    if (actual != nullptr) {
      EXPECT_TRUE(answer_from_json(*actual, ElementType::f32) == *finding.actual);
    }
  }
}

TEST(ResultsJson, AnEmptyRunKeepsEveryKeyAndFails) {
  const Json json = Json::parse(results_json({}));
  EXPECT_EQ(to_text(json.at("verdict")), R"("failed")");
  EXPECT_EQ(to_text(json.at("findings")), "[]");
  EXPECT_EQ(to_text(json.at("rules")), "{}");
  EXPECT_TRUE(json.at("run").at("seed").is_null());
  EXPECT_EQ(json.size(), Json::parse(kGolden).size());
}

TEST(ResultsJson, HostileTextSurvivesExceptForInvalidBytes) {
  const Json json = Json::parse(results_json(hostile_result()));
  std::string kept = kHostile;
  kept.replace(kept.find('\xff'), 1, "\xef\xbf\xbd");
  EXPECT_EQ(json.at("findings").at(0).at("message").get<std::string>(), kept);
  EXPECT_EQ(json.at("rules").at(kept).at("statement").get<std::string>(), kept);
}

}  // namespace
}  // namespace poolcheck
