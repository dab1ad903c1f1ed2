#include <gtest/gtest.h>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/reports/html.hpp"
#include "poolcheck/reports/page/tests/document.hpp"

namespace poolcheck {
namespace {

const std::string kFirst = "//article[1]";

std::string facts(const std::string& within, const std::string& term) {
  return within + "//dt[.='" + term + "']/following::dd[1]";
}

TEST(Page, OpensOnTheVerdictThenNewFindingsThenTheMatrix) {
  const Document page(html_report(failing_result()));
  EXPECT_EQ(page["//main/section/@id"], "verdict|findings|matrix|readings|targets|rerun");
  EXPECT_EQ(page["//h1"], "Failed: 2 new findings");
  EXPECT_EQ(page["//div[@id='new']/a/@href"], "#finding-a1b2c3|#finding-d4e5f6");
  EXPECT_EQ(page["//div[@id='accepted']/a/@href"], "#finding-0789ab");
  EXPECT_EQ(Document(html_report({}))["//h1"], "Failed: nothing was judged");
}

TEST(Page, AcceptedFindingsAloneComeAfterTheMatrix) {
  const Document page(html_report(passing_result()));
  EXPECT_EQ(page["//h1"], "Passed: no new findings");
  EXPECT_EQ(page["//main/section[position() < 4]/@id"], "verdict|matrix|findings");
}

TEST(Page, AScanOpensOnItsHazards) {
  Result result;
  result.run.suite = "scan";
  result.layers.resize(2);
  EXPECT_EQ(Document(html_report(result))["//h1"], "Passed: no hazards");
  result.layers[1].remarks = {{Remark::Kind::differs, "It has one window more."}};
  const Document page(html_report(result));
  EXPECT_EQ(page["//h1 | //p[@class='run']"], "Failed: 1 hazard|2 pooling layers in 0.0 s");

  EXPECT_EQ(page["//main/section[2]/@id"], "layers");
  EXPECT_TRUE(page.says("//li[@class='hazard']", "It has one window more."));

  Result with_target = failing_result();
  with_target.layers = result.layers;
  EXPECT_EQ(Document(html_report(with_target))["//h1"], "Failed: 1 hazard and 2 new findings");
}

TEST(Page, AWrongValueComesWithAllThatWouldHavePassed) {
  const auto account = [](const std::string& op, const std::string& input,
                          const char* option = "") {
    Result result = failing_result();
    result.run.judging_options = {option};
    result.findings.resize(1);
    Finding& finding = result.findings.front();
    finding.shrunk = parse_case(R"({"opset": "onnx:22", "op": ")" + op +
                                R"(", "input": {"shape": [1, 1, 2], )" + input + "}}");
    finding.actual = finding.expected = Expectation(finding.shrunk).principal();
    finding.kind = FailureKind::value;
    finding.wrong_elements = {0};
    const std::string text = Document(html_report(result))["//div[@class='workings']/div/p[2]"];
    return text.substr(text.rfind(". ") + 1);
  };
  const std::string with_nan = R"("dtype": "f32", "data": [7, "nan"])";
  EXPECT_EQ(account("GlobalMaxPool", with_nan), " An answer of 7 would pass too.");
  EXPECT_EQ(account("GlobalMaxPool", with_nan, "--strict"), "The window has 2 taps, on the input.");
  EXPECT_EQ(account("GlobalAveragePool", R"("dtype": "bf16", "data": [1, 2])"),
            " The error bound allows no other value.");
  EXPECT_EQ(account("GlobalAveragePool", R"("dtype": "f32", "data": [1e8, -1e8])"),
            " The error bound allows -17.881397 to 17.881397.");
}

TEST(Page, EveryLinkStaysOnThePageOrBesideIt) {
  for (const Result& result : {failing_result(), passing_result(), Result{}}) {
    const Document page(html_report(result));
    EXPECT_EQ(page["//a[not(substring-after(@href, '#') = //@id or "
                   "starts-with(@href, 'reproducers/'))]/@href"],
              "");
    EXPECT_EQ(page["//@src | //link/@href"], "data:,");
    EXPECT_FALSE(page.says("//style", "url("));
    EXPECT_TRUE(page.says("//meta[@http-equiv]/@content", "default-src 'none';"));
  }
}

TEST(Page, FindingsThatShareAnIdHaveLinksOfTheirOwn) {
  Result result = failing_result();
  result.findings[1].id = result.findings[0].id;
  const Document page(html_report(result));
  EXPECT_EQ(page["//div[@id='new']/a/@href"], "#finding-a1b2c3|#finding-a1b2c3-2");
  EXPECT_EQ(page["//article[2]/@id"], "finding-a1b2c3-2");
}

TEST(Page, AMatrixCellNamesItsVerdictsAndLeadsToItsFindings) {
  const Document page(html_report(failing_result()));
  const std::string row = "//section[@id='matrix']//tr[th='22 AveragePool']";
  EXPECT_EQ(page[row + "/../../thead//th"], "onnx|optimized|libtorch");
  EXPECT_EQ(page[row + "/td[1]//span"], "✓895|✕5|○100");
  EXPECT_EQ(page[row + "/td[2]//@aria-label"], "unsupported|not run");
  EXPECT_EQ(page[row + "//a/@href"], "#finding-a1b2c3");
}

TEST(Page, ALongMatrixIsSplitWithoutLosingARow) {
  Result result;
  for (int version = 1; version <= 25; ++version) {
    result.cells.push_back({{"onnx", version}, "MaxPool", "one", {version}});
  }
  const Document page(html_report(result));
  EXPECT_EQ(page["//section[@id='matrix']//tbody/tr[1]/th"], "1 MaxPool|10 MaxPool|18 MaxPool");
  EXPECT_EQ(page.count("//section[@id='matrix']//td"), 25U);
}

TEST(Page, AFindingShowsItsCauseItsRuleAndItsCase) {
  const Document page(html_report(failing_result()));
  EXPECT_EQ(page["//article//h3"],
            "optimized counts padding in the divisor|libtorch gives a wrong index in max_pool1d|"
            "libtorch crashes in avg_pool2d");
  EXPECT_EQ(page[kFirst + "//p[@class='conditions']"],
            "Seen in onnx:19, onnx:22, and only with padding. ");
  EXPECT_EQ(page[kFirst + "/div[@class='rule']//*[self::p or self::dd]"],
            "Padding is not counted.|onnx/divisor|stated: the specification decides|7 and later|"
            "AveragePool");
  EXPECT_EQ(page[kFirst + "/ul[@class='attributes']/li"],
            "AveragePool|kernel_shape [2]|pads [0, 1]");
  EXPECT_TRUE(page.says(kFirst + "/div/pre", "| poolcheck replay - --target optimized"));
  EXPECT_EQ(page[facts("//article[2]", "Readings")], "first (principal); any");
  EXPECT_TRUE(page.says("//article[2]/header", "did not repeat"));
  EXPECT_TRUE(page.says("//article[3]/header", "In the baseline: Divides by zero."));
}

TEST(Page, ListsEveryOpenRuleWithTheReadingsFollowed) {
  Result result = failing_result();
  result.targets[1].readings["onnx/nan-maximum"] = {{"NaN is skipped", 12}};
  const Document page(html_report(result));
  const auto rule = [](const std::string& id) { return "//tbody[.//code='" + id + "']"; };
  EXPECT_EQ(page[rule("onnx/nan-maximum") + "//*[self::td or @scope='row']"],
            "NaN wins principal|no passed case|–|NaN is skipped|| 12");
  EXPECT_EQ(page[rule("onnx/tie") + "//td"], "no passed case|no passed case||");
  EXPECT_TRUE(page.says("//section[@id='readings']/details[@open]/summary[b='onnx']",
                        "libtorch takes another reading of 1"));
  EXPECT_EQ(page.count(rule("openvino/tie")), 0U);
}

TEST(Page, DescribesTheTargetsAndTheRun) {
  Result result = shard_result();
  result.run.cpu = "Abacus (AVX2)";
  const Document page(html_report(result));
  const std::string libtorch = "//div[h3='libtorch 2.14.1']";
  EXPECT_EQ(page[libtorch + "/p/b"], "2,000 native|1,000 composed");
  EXPECT_TRUE(page.says(libtorch, "Answered 6 "));
  EXPECT_EQ(page["//div[@class='card target']/ul/li"], "It has no f16.");
  EXPECT_EQ(page["//section[@id='rerun']//dd[not(p)] | //section[@id='rerun']//p"],
            "poolcheck check --strict|18446744073709551557|1/2|poolcheck 0.1.0|optimized 0.1.0|"
            "libtorch 2.14.1|Abacus (AVX2)");
}

TEST(Page, ShowsSituationsReachedAndMissed) {
  const Document page(html_report(shard_result()));
  const std::string reach = "//section[@id='reach']";
  EXPECT_TRUE(page.says(reach + "//li[@class='missed']", "overhang missed"));
  EXPECT_TRUE(page.says(reach + "//li[not(@class)]", "padding 1"));
  EXPECT_EQ(page[reach + "//div/details/summary/b"], "onnx:19 AveragePool");
  EXPECT_TRUE(page.says(facts(reach, "Missed"), "overhang"));
}

TEST(Page, HostileTextStaysText) {
  const Document page(html_report(hostile_result()));
  EXPECT_EQ(page["//p[@class='message']"], kHostileShown);
  EXPECT_EQ(page["//div[@class='card target']/ul/li"], kHostileShown);
  EXPECT_TRUE(page.says("//h3", " " + kHostileShown));
  EXPECT_EQ(page["//thead//@title | //@data-target"], kHostileShown + "|" + kHostileShown);
  EXPECT_EQ(page.count("//*[@id='x']"), 0U);
}

/// Ten million cases of every operator. Its 500 findings have generated cases that were never
/// shrunk and long messages, and every second one is accepted.
Result long_run_result() {
  Result result = failing_result();
  result.cases = 10'000'000;
  result.cells.clear();
  const Schedule schedule({}, 1);
  for (const Subject& subject : schedule.subjects()) {
    for (const char* target : {"optimized", "libtorch"}) {
      result.cells.push_back({subject.opset, subject.version->op, target, {180'000, 6000, 6000}});
    }
  }
  const Finding model = result.findings.front();
  result.findings.clear();
  for (int index = 0; result.findings.size() < 500; ++index) {
    Finding finding = model;
    finding.shrunk = schedule.at(index);
    if (finding.shrunk.input.size() > 400) continue;
    Expectation expectation(finding.shrunk);
    if (expectation.lowering().violation || work_of(expectation.lowering().plan()) > 2000) continue;
    result.coverage.add(finding.shrunk, situations_of(expectation));
    finding.id = std::to_string(100'000'000'000 + index);
    finding.actual = finding.expected = expectation.principal();
    finding.opsets = {finding.shrunk.opset};
    finding.ops = {finding.shrunk.op};
    finding.origins.assign(10, "case 9999999");
    finding.message.assign(5000, 'x');
    finding.accepted_count = result.findings.size() % 2 == 0 ? finding.count : 0;
    result.findings.push_back(std::move(finding));
  }
  return result;
}

TEST(Page, TenMillionCasesWith500FindingsStayUnder5Megabytes) {
  const std::string source = html_report(long_run_result());
  EXPECT_LT(source.size(), 5'000'000U);
  const Document page(source);
  EXPECT_EQ(page.count("//article/div[@class='drawing']"), 500U);
  EXPECT_EQ(page.count("//article[.//a[contains(@href, '/case.json')]]"), 500U);
  EXPECT_GT(page.count("//article[div[@class='texts']]"), 10U);
  EXPECT_EQ(page.count("//article[div[@class='texts']][.//span[@class='badge accepted']]"), 0U);
}

}  // namespace
}  // namespace poolcheck
