#include <gtest/gtest.h>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/junit.hpp"
#include "poolcheck/reports/page/tests/document.hpp"
#include "poolcheck/reports/tests/samples.hpp"

namespace poolcheck {
namespace {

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

}  // namespace
}  // namespace poolcheck
