#include "poolcheck/reports/results_json.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/html.hpp"
#include "poolcheck/reports/tests/samples.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

constexpr const char* kGolden =
#include "results.json.inc"
    ;

/// As the first release wrote it. It never changes.
constexpr const char* kFirstRelease =
#include "first-release.json.inc"
    ;

Result read_text(const std::string& text) {
  std::istringstream stream(text);
  return read_results(stream, "r.json");
}

/// The places of the values of `part` that `whole` lacks, or has otherwise.
std::string values_lost(const Json& part, const Json& whole) {
  const Json kept = whole.flatten();
  const Json wanted = part.flatten();
  std::string lost;
  for (const auto& value : wanted.items()) {
    if (!kept.contains(value.key()) || kept.at(value.key()) != value.value())
      lost += value.key() + " ";
  }
  return lost;
}

// The format is released: a key may be added to the golden file, but none changed or removed.
TEST(ResultsJson, MatchesTheGoldenFile) {
  // Its situations, which generation adds to, are not part of the format.
  Result result = shard_result();
  result.coverage = {};
  result.run.cpu = "Model 9 (AVX2)";
  EXPECT_EQ(results_json(result), kGolden);
}

TEST(ResultsJson, KeepsEveryValueOfTheFirstRelease) {
  const Json first = Json::parse(kFirstRelease);
  EXPECT_EQ(values_lost(first, Json::parse(results_json(failing_result()))), "");
  EXPECT_EQ(values_lost(first, Json::parse(results_json(read_text(kFirstRelease)))), "");
}

TEST(ResultsJson, ReadsBackUnchanged) {
  const Result result = shard_result();
  const Result read = read_text(results_json(result));
  EXPECT_EQ(results_json(read), results_json(result));
  EXPECT_EQ(html_report(read), html_report(result));
  EXPECT_FALSE(read.coverage.empty());
  EXPECT_TRUE(read.coverage == result.coverage);
  EXPECT_TRUE(read.evidence.counts == result.evidence.counts);
  const FailureGroup& group = read.evidence.groups.at("a group");
  EXPECT_TRUE(group.circumstances == result.evidence.groups.at("a group").circumstances);
  EXPECT_TRUE(group.contributions.at(0).finding.shrunk == result.findings[0].shrunk);
}

TEST(ResultsJson, KeepsWhatJoiningNeedsAndGives) {
  Result result = shard_result();
  result.findings[0].parts = {result.findings[0].id, "abc"};
  Contribution& own = result.evidence.groups.at("a group").contributions.at(0);
  own.is_doubtful = true;
  own.rivals = {"zero-padding"};
  const Result read = read_text(results_json(result));
  EXPECT_EQ(read.findings[0].parts, result.findings[0].parts);
  const Contribution& copy = read.evidence.groups.at("a group").contributions.at(0);
  EXPECT_TRUE(copy.is_doubtful);
  EXPECT_EQ(copy.rivals, own.rivals);
}

TEST(ResultsJson, CountsTheSituationsReached) {
  const Json reach = Json::parse(results_json(shard_result())).at("reach").at(0);
  std::vector<std::string> keys;
  for (const auto& member : reach.items()) keys.push_back(member.key());
  EXPECT_EQ(reports::joined(keys),
            "opset, op, cases, reached, missed, impossible, reached_pairs, missed_pairs, "
            "impossible_pairs");
  EXPECT_EQ(reach.at("reached").at("padding"), 1);
}

TEST(ResultsJson, ALongCaseIsWrittenWholeAndOnce) {
  Result result = shard_result();
  Tensor input(ElementType::f32, {1, 1, 70'001});
  for (const std::int64_t index : {0, 4095, 4096, 20'000, 70'000}) input.set(index, 0.125L);
  input.set(9000, -kInfinity);
  Finding& part = result.evidence.groups.at("a group").contributions[0].finding;
  result.findings[0].shrunk.input = part.shrunk.input = input;
  result.findings[0].actual = part.actual = Outputs{input};

  const std::string text = results_json(result);
  EXPECT_TRUE(text.find(to_text(result.findings[0].shrunk)) != std::string::npos);
  EXPECT_LT(text.size(), 5U * 70'001);
  const Result read = read_text(text);
  EXPECT_TRUE(read.findings[0].actual == result.findings[0].actual);
  const Finding& read_part = read.evidence.groups.at("a group").contributions.at(0).finding;
  EXPECT_TRUE(read_part.shrunk == part.shrunk);
  EXPECT_TRUE(read_part.origins.empty());
}

TEST(ResultsJson, RefusesANewerFormatByNameButPassesOverNewKeys) {
  Json json = Json::parse(kGolden);
  json["novelty"] = json["run"]["novelty"] = json["findings"][0]["novelty"] = 1;
  EXPECT_EQ(results_json(read_text(to_text(json))), kGolden);
  json.erase("format");
  EXPECT_EQ(results_json(read_text(to_text(json))), kGolden);
  json["format"] = 2;
  EXPECT_EQ(input_error_of([&] { read_text(to_text(json)); }),
            "r.json: results format 2 is unknown; this poolcheck reads format 1");
}

TEST(ResultsJson, SaysWhereAFileIsDamaged) {
  const auto error_with = [](const char* place, const Json& value) {
    Json json = Json::parse(kGolden);
    json.at(Json::json_pointer(place)) = value;
    return input_error_of([&] { read_text(to_text(json)); });
  };
  EXPECT_EQ(error_with("/findings/1/id", "../x"), "r.json: findings[1]: id is not hexadecimal");
  EXPECT_EQ(error_with("/cells/2/passed", -1), "r.json: cells[2]: passed is out of range");
  EXPECT_EQ(error_with("/notes", 3), "r.json: notes has the wrong type");
  for (const Json& number : {Json(1e300), Json(0.5), Json(UINT64_MAX)}) {
    EXPECT_TRUE(error_with("/targets/0/readings", {{"torch/tie", {{"first", number}}}})
                    .starts_with("r.json: targets[0]: readings must be"));
    EXPECT_TRUE(error_with("/findings/0/wrong_elements", Json::array({number}))
                    .starts_with("r.json: findings[0]: wrong_elements must be"));
  }
  EXPECT_EQ(error_with("/run/shard", 2), "r.json: run: shard and shard_count do not name a shard");
  EXPECT_EQ(error_with("/evidence/groups/0/key", "x"),
            "r.json: evidence: there is no group 'a group'");
  EXPECT_TRUE(input_error_of([] {
                read_text(std::string(kGolden).substr(0, 900));
              }).starts_with("r.json:"));
}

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
