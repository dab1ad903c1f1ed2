#include "poolcheck/reports/summary.hpp"

#include <gtest/gtest.h>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/junit.hpp"
#include "poolcheck/reports/markdown.hpp"
#include "poolcheck/reports/terminal.hpp"
#include "poolcheck/reports/tests/samples.hpp"

namespace poolcheck {
namespace {

TEST(Markdown, AFenceOutlastsWhatItHolds) {
  EXPECT_EQ(reports::markdown_code("a"), "`a`");
  EXPECT_EQ(reports::markdown_code("`a``\n"), R"(``` `a``\x0a ```)");
  EXPECT_EQ(reports::markdown_cell("a|b"), R"(`a\|b`)");
  EXPECT_EQ(reports::markdown_block("````\n\x1b"), "`````text\n````\n\\x1b\n`````\n");
  EXPECT_EQ(reports::markdown_prose("<a> *b* [c]"), R"(\<a\> \*b\* \[c\])");
}

TEST(Summary, GivesTheVerdictTheCountsAndEachFindingWithItsCommand) {
  const Result result = failing_result();
  const std::string text = markdown_summary(result);
  EXPECT_TRUE(contains(text, "poolcheck failed: 2 new findings\n"));
  EXPECT_TRUE(contains(text, "| `libtorch` `2.14.1` | 2,991 | **3** | 6 | 900 | 100 |\n"));
  EXPECT_TRUE(contains(text, "`onnx/divisor` (stated): Padding is not counted.\n"));
  EXPECT_TRUE(contains(text, "```sh\n" + reports::replay_command(result.run, result.findings[1])));
  EXPECT_TRUE(contains(text, "<summary>1 accepted finding</summary>"));
  EXPECT_FALSE(contains(markdown_summary(passing_result()), "New findings"));
}

TEST(Summary, FitsACommentHoweverMuchFailed) {
  Result result = hostile_result();
  Finding& finding = result.findings[0];
  finding.message = finding.explanation = finding.rule.statement = std::string(9000, '\x01');
  finding.shrunk.input = Tensor(ElementType::f32, {1, 1, 5000});
  result.notes.assign(300, finding.message);
  result.findings.resize(500, finding);
  for (std::size_t number = 250; number < 500; ++number)
    result.findings[number].accepted_count = result.findings[number].count;
  const std::string text = markdown_summary(result);
  EXPECT_LE(text.size(), kLongestSummary);
  EXPECT_TRUE(is_clean_text(text));
  EXPECT_TRUE(contains(text, " more in `report.html`.\n\n</details>\n"));
  EXPECT_TRUE(contains(text, "To run it again"));
}

Result result_of_three_layers() {
  Result result;
  result.run.suite = "scan";
  result.layers = {
      {"m.onnx", {"fine"}, "MaxPool-12"},
      {"m.onnx", {"late"}, "MaxPool-12", "", {{Remark::Kind::open_rule, "It is late."}}},
      {"m.onnx", {"vague"}, "MaxPool-12", "", {{Remark::Kind::unchecked, "No rank."}}}};
  return result;
}

TEST(ScannedLayers, AreInEveryReportForCi) {
  const Result result = result_of_three_layers();
  const std::string xml = junit_xml(result);
  EXPECT_TRUE(contains(xml, R"(name="m.onnx" tests="3" failures="1" errors="0" skipped="1")"));
  EXPECT_TRUE(contains(xml, R"(<failure message="It is late." type="open-rule">)"));
  EXPECT_FALSE(contains(xml, "nothing-judged"));
  EXPECT_TRUE(contains(markdown_summary(result), "It is late."));
  EXPECT_TRUE(contains(terminal_summary(result, "out", false), "It is late."));
}

TEST(ScannedLayers, WithoutAHazardPassInJunit) {
  Result result = result_of_three_layers();
  result.layers.resize(1);
  EXPECT_FALSE(contains(junit_xml(result), "<failure"));
}

}  // namespace
}  // namespace poolcheck
