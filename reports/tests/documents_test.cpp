#include <gtest/gtest.h>

#include <pugixml.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/html.hpp"
#include "poolcheck/reports/junit.hpp"
#include "poolcheck/reports/tests/samples.hpp"

namespace poolcheck {
namespace {

/// Still escaped. XML forbids "]]>" here, though not in an attribute, and pugixml does not check.
std::string text_between_tags(const std::string& source) {
  std::string text;
  bool in_tag = false;
  bool in_attribute = false;
  for (const char letter : source) {
    if (letter == '<') in_tag = true;
    if (!in_tag) text += letter;
    if (in_tag && letter == '"') in_attribute = !in_attribute;
    if (letter == '>' && !in_attribute) in_tag = false;
  }
  return text;
}

/// junit.xml, or report.html, which is kept well-formed as XML so that it can be read this way.
class Document {
 public:
  explicit Document(const std::string& source) {
    const pugi::xml_parse_result parsed =
        document_.load_string(source.c_str(), pugi::parse_default | pugi::parse_ws_pcdata);
    EXPECT_TRUE(parsed) << parsed.description() << " at " << parsed.offset;
    EXPECT_TRUE(is_clean_text(source));
    EXPECT_EQ(text_between_tags(source).find("]]>"), std::string::npos);
  }

  /// The text of all that `path` selects, joined by '|'.
  std::string operator[](const std::string& path) const {
    std::string text;
    const pugi::xpath_query whole_text("string(.)");
    pugi::xpath_node_set nodes = document_.select_nodes(path.c_str());
    nodes.sort();
    for (const pugi::xpath_node& node : nodes) {
      text += (&node == nodes.begin() ? "" : "|") + whole_text.evaluate_string(node);
    }
    return text;
  }
  std::size_t count(const std::string& path) const {
    return document_.select_nodes(path.c_str()).size();
  }
  testing::AssertionResult says(const std::string& path, const std::string& part) const {
    const std::string text = (*this)[path];
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << text;
  }

 private:
  pugi::xml_document document_;
};

TEST(Junit, HasASuiteForEachVersionAndATestForEachCell) {
  const Document xml(junit_xml(failing_result()));
  EXPECT_EQ(xml["//testsuite/@name"], "onnx:19|onnx:22|torch");
  EXPECT_EQ(xml["//testsuite/@tests"], "2|2|4");
  EXPECT_EQ(xml["//testsuite/@failures"], "1|1|1");
  EXPECT_EQ(xml["//testsuite/@skipped"], "0|1|0");
  EXPECT_EQ(xml["/testsuites/@tests | /testsuites/@failures"], "8|3");
  EXPECT_EQ(xml["//testcase[failure]/@name"],
            "AveragePool on optimized|AveragePool on optimized|max_pool1d on libtorch");
  EXPECT_EQ(xml["//skipped/@message"], "nothing was judged: 900 unsupported, 100 not run");
}

TEST(Junit, AFailureCarriesItsFindingInEveryVersionItWasSeenIn) {
  const Result result = failing_result();
  const Document xml(junit_xml(result));
  const std::string failure = "//testsuite[@name='onnx:22']//failure";
  EXPECT_EQ(xml[failure + "/@type"], "value");
  EXPECT_EQ(xml[failure + "/@message"], "5 failures; onnx/divisor: " + result.findings[0].message);
  EXPECT_TRUE(xml.says(failure, "Padding is not counted."));
  EXPECT_TRUE(xml.says(failure, "Case: " + to_text(result.findings[0].shrunk) + "\n"));
  EXPECT_FALSE(xml.says(failure, "torch"));
}

TEST(Junit, AcceptedFailuresShowButDoNotFail) {
  const Document xml(junit_xml(passing_result()));
  EXPECT_EQ(xml.count("//failure"), 0U);
  EXPECT_TRUE(xml.says("//testcase[@name='avg_pool2d on libtorch']/system-out", "Divides by zero"));
}

TEST(Junit, FailsWheneverTheRunDid) {
  Result result = failing_result();
  result.findings.clear();
  EXPECT_EQ(Document(junit_xml(result)).count("//failure"), 3U);
  result.cells = {result.cells[2]};
  EXPECT_EQ(Document(junit_xml(result))["//failure/@type"], "nothing-judged");
  EXPECT_EQ(Document(junit_xml({}))["/testsuites/@failures"], "1");
}

TEST(Junit, HostileTextStaysText) {
  const Document xml(junit_xml(hostile_result()));
  EXPECT_EQ(xml["//testcase/@name"], kHostileShown + " on " + kHostileShown);
  EXPECT_TRUE(xml.says("//failure", "Cause: " + kHostileShown));
  EXPECT_EQ(xml.count("//b"), 0U);
}

const std::string kExpected = "//div[h5='Expected']";
const std::string kActual = "//div[h5='Actual']";

Document page_of(const Finding& finding) {
  Result result = failing_result();
  result.findings = {finding};
  return Document(html_report(result));
}

TEST(Html, OpensOnTheVerdictAndTheNewFindings) {
  const Document page(html_report(failing_result()));
  EXPECT_EQ(page["//main/section[1]/h1"], "Failed: 2 new findings");
  EXPECT_EQ(page["//main/section[1]//li/a/@href"], "#finding-a1b2c3|#finding-d4e5f6");
  EXPECT_EQ(page["//section[@id='new']/h3"], "onnx:19 AveragePool|torch max_pool1d");
  EXPECT_EQ(page["//section[@id='accepted']/details/@id"], "finding-0789ab");
  EXPECT_EQ(Document(html_report(passing_result()))["//h1"], "Passed: no new findings");
  EXPECT_EQ(Document(html_report({}))["//h1"], "Failed: nothing was judged");
}

TEST(Html, EveryLinkStaysOnThePage) {
  for (const Result& result : {failing_result(), passing_result(), Result{}}) {
    const Document page(html_report(result));
    EXPECT_EQ(page["//a[not(substring-after(@href, '#') = //@id)]/@href"], "");
    EXPECT_EQ(page["//@src | //link/@href"], "data:,");
    EXPECT_FALSE(page.says("//style", "url("));
  }
}

TEST(Html, AMatrixCellNamesItsVerdictsAndLeadsToItsFindings) {
  const Document page(html_report(failing_result()));
  const std::string row = "//section[@id='matrix']//tr[th='22 AveragePool']";
  EXPECT_EQ(page[row + "/../../thead//th"], "onnx|optimized|libtorch");
  EXPECT_EQ(page[row + "/td[1]/span"], "✓895|✕5|…100");
  EXPECT_EQ(page[row + "/td[2]//@aria-label"], "unsupported|not run");
  EXPECT_EQ(page[row + "//a/@href"], "#finding-a1b2c3");
}

TEST(Html, AFindingShowsItsRuleItsCaseAndTheWrongCells) {
  const Finding finding = failing_result().findings[0];
  const Document page = page_of(finding);
  EXPECT_EQ(page["//details//dt[.='Source' or .='Versions' or .='Seen in']/following::dd[1]"],
            "AveragePool|7 and later|onnx:19, onnx:22");
  EXPECT_EQ(page["//ul[@class='attributes']/li"], "kernel_shape [2]|pads [0, 1]");
  EXPECT_EQ(page["//div[h5='Input']//td"], "1|6");
  EXPECT_EQ(page[kExpected + "//mark"], "6");
  EXPECT_EQ(page[kActual + "//mark"], "3");
  EXPECT_EQ(page["(//details//pre)[1]"], to_text(finding.shrunk));
  EXPECT_TRUE(page.says("(//details//pre)[2]", "| poolcheck replay - --target optimized"));
}

TEST(Html, AWrongIndexIsMarkedInTheIndicesOnly) {
  const Document page = page_of(failing_result().findings[1]);
  EXPECT_EQ(page[kActual + "/figure[.//mark]/figcaption"], "indices i64 [1, 1]");
  EXPECT_EQ(page[kActual + "//mark"], "0");
}

TEST(Html, AWrongShapeMarksTheShapesAndTheSurplus) {
  Finding finding = failing_result().findings[0];
  finding.kind = FailureKind::shape;
  finding.wrong_elements.clear();
  finding.actual = Outputs{Tensor(ElementType::f32, {1, 1, 3}, {7, 8, 9})};
  EXPECT_EQ(page_of(finding)[kActual + "//mark"], "[1, 1, 3]|9");
  finding.actual = Outputs{Tensor(ElementType::f16, {1, 0})};
  EXPECT_EQ(page_of(finding)[kActual + "//mark | " + kActual + "//p"], "f16|[1, 0]|no elements");
  finding.actual = Outputs{Tensor(ElementType::f32, {}, {5})};
  EXPECT_EQ(page_of(finding)[kActual + "//td"], "5");
}

TEST(Html, RefusalsAndCrashesAreSentences) {
  const Document page = page_of(failing_result().findings[2]);
  EXPECT_EQ(page[kExpected + "/p"], "Refused as invalid. kernel_size must be positive");
  EXPECT_EQ(page[kActual + "/p"], "No answer: crash");
}

TEST(Html, ALargeTensorIsDrawnAroundItsWrongElement) {
  Finding finding = failing_result().findings[0];
  Tensor large(ElementType::f32, {2, 10, 50, 50});
  finding.shrunk.input = large;
  finding.expected = Outputs{large};
  finding.wrong_elements = {(17 * 2500) + (31 * 50) + 49};
  large.set(finding.wrong_elements[0], 77);
  finding.actual = Outputs{large};
  const Document page = page_of(finding);
  EXPECT_EQ(page[kActual + "//mark"], "77");
  EXPECT_EQ(page[kActual + "//table[.//mark]/caption | " + kActual + "//tr[.//mark]/th"],
            "[1, 7, :, :]|31");
  EXPECT_EQ(page.count(kActual + "//td"), 96U);
  EXPECT_EQ(page[kActual + "//p"], "96 of 50,000 elements drawn");
  EXPECT_LT(page["//details"].size(), 5000U);
}

TEST(Html, DescribesTheTargetsAndTheRun) {
  const Document page(html_report(failing_result()));
  const std::string libtorch = "//div[h3='libtorch 2.14.1']";
  EXPECT_EQ(page[libtorch + "//td"], "composed|1,000|native|2,000|any|1|first|70");
  EXPECT_TRUE(page.says(libtorch, "Answered 6 "));
  EXPECT_EQ(page["//section[@id='rerun']//dd"],
            "poolcheck check --strict|18446744073709551557|0.1.0");
}

TEST(Html, ShowsTheCauseWhatWasLeftOutAndTheReach) {
  const Document page(html_report(shard_result()));
  EXPECT_EQ(page["(//dt[.='Cause'])[1]/following::dd[1]"],
            "counts padding in the divisor (padding counted in the divisor); only with padding");
  EXPECT_EQ(page["//div[@class='card target']/ul/li"], "It has no f16.");
  EXPECT_EQ(page["//section[@id='reach']//b"], "onnx:19 AveragePool");
  EXPECT_TRUE(page.says("//section[@id='reach']//dt[.='Reached']/following::dd[1]", "padding (1)"));
  EXPECT_TRUE(page.says("//section[@id='reach']//dt[.='Missed']/following::dd[1]", "overhang"));
}

TEST(Html, HostileTextStaysText) {
  const Document page(html_report(hostile_result()));
  EXPECT_EQ(page["//p[@class='message']"], kHostileShown);
  EXPECT_EQ(page["//div[@class='card target']/ul/li"], kHostileShown);
  EXPECT_TRUE(page.says("//dt[.='Cause']/following::dd[1]", "; only " + kHostileShown));
  EXPECT_EQ(page["//thead//@title"], kHostileShown);
  EXPECT_EQ(page.count("//*[@id='x']"), 0U);
}

}  // namespace
}  // namespace poolcheck
