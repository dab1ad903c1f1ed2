#include "poolcheck/reports/page/drawing.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reports/page/geometry.hpp"
#include "poolcheck/reports/page/tests/document.hpp"

namespace poolcheck::reports {
namespace {

const std::string kInput = "//div[@class='input']";
const std::string kExpected = "//div[@class='expected']";
const std::string kActual = "//div[@class='actual']";
const std::string kTaps = kInput + "//td[contains(@class, 'tap')]";
const std::string kWorking = "//div[@class='workings']/div[@class='lit']/p";

/// A target that answers as the reference does.
Finding finding_of(Case question) {
  Finding finding;
  finding.shrunk = std::move(question);
  finding.actual = finding.expected = Expectation(finding.shrunk).principal();
  return finding;
}

/// `members` are those of a case but for its input, whose elements count up from 1.
Finding finding_of(const std::string& members, const Shape& shape) {
  Case question =
      parse_case("{" + members + R"(, "input": {"dtype": "f32", "shape": [0], "data": []}})");
  question.input = Tensor(ElementType::f32, shape);
  for (std::int64_t i = 0; i < question.input.size(); ++i) question.input.set(i, i + 1);
  return finding_of(std::move(question));
}

Outputs& actual_of(Finding& finding) { return std::get<Outputs>(*finding.actual); }

Finding with_value(Finding finding, std::int64_t position, Number value) {
  actual_of(finding).output.set(position, value);
  finding.wrong_elements = {position};
  return finding;
}

Document drawing_of(const Finding& finding) {
  return Document("<p>" + drawn_case(finding, Room::ample).source() + "</p>");
}

const std::string kOverhanging = R"("opset": "onnx:22", "op": "AveragePool", "attributes": {
    "kernel_shape": [4], "strides": [2], "pads": [1, 1], "ceil_mode": 1, "count_include_pad": 1})";
const std::string kPairs =
    R"("opset": "onnx:22", "op": "MaxPool", "attributes": {"kernel_shape": [2], "strides": [2]})";

TEST(Drawing, ShowsPaddingOverhangTheWindowAndItsDivisor) {
  Finding finding = with_value(finding_of(kOverhanging, {1, 1, 5}), 2, 2.25);
  finding.rule.id = "onnx/overhang-divisor";
  const Document page = drawing_of(finding);
  EXPECT_EQ(page[kInput + "//td"], "pad|1|2|3|4|5|pad|over");
  EXPECT_EQ(page[kTaps], "4|5|pad|over");
  EXPECT_EQ(page[kExpected + "//mark | " + kActual + "//mark"], "3|2.25");
  EXPECT_EQ(page[kWorking],
            "output[0, 0, 2] = (4 + 5) / 3 = 3 ✕ actual: 2.25, the same sum / 4|"
            "The window has 4 taps: 2 on the input, 1 on padding, 1 overhanging. "
            "The divisor, 3, counts padding, but no overhang.");
  finding.rule.id = "onnx/average";
  EXPECT_FALSE(drawing_of(finding).says(kWorking, "same sum"));
}

TEST(Drawing, FollowsTheReadingThatTheExpectedAnswerRestsOn) {
  Finding finding = finding_of(kOverhanging, {1, 1, 5});
  finding.shrunk.opset.version = 19;
  finding.expected = Expectation(finding.shrunk).evaluation(1).principal;
  EXPECT_TRUE(drawing_of(with_value(finding, 2, 0)).says(kWorking, "(4 + 5) / 4 = 2.25"));
}

TEST(Drawing, GivesEachLayerOfThreeAxesAGrid) {
  const Document page =
      drawing_of(with_value(finding_of(R"("opset": "torch", "op": "max_pool3d", "attributes": {
          "kernel_size": [2, 1, 2], "stride": 1, "dilation": [2, 1, 1]})",
                                       {1, 3, 2, 2}),
                            1, 0));
  EXPECT_EQ(page[kInput + "//caption"], "[0, 0, :, :]|[0, 1, :, :]|[0, 2, :, :]");
  EXPECT_EQ(page[kTaps], "3|4|11|12");
  EXPECT_EQ(page["//td[contains(@class, 'winner')]"], "12");
}

TEST(Drawing, DrawsChannelsLastAsPlanes) {
  const Document page = drawing_of(with_value(
      finding_of(R"("opset": "mindspore", "op": "MaxPool", "attributes": {"kernel_size": [2, 1],
          "strides": [1, 1], "pad_mode": "VALID", "format": "NHWC"})",
                 {1, 2, 2, 2}),
      1, 0));
  EXPECT_EQ(page[kInput + "//figcaption"], "f32 [1, 2, 2, 2] NHWC");
  EXPECT_EQ(page[kInput + "//table[caption='[0, :, :, 1]']//td"], "2|4|6|8");
  EXPECT_EQ(page[kTaps], "2|6");
}

TEST(Drawing, KnowsAdaptiveGlobalAndLpWindows) {
  const std::string adaptive =
      R"("opset": "torch", "op": "adaptive_avg_pool1d", "attributes": {"output_size": 3})";
  EXPECT_EQ(drawing_of(with_value(finding_of(adaptive, {1, 5}), 1, 0))[kTaps], "2|3|4");
  const Document global = drawing_of(finding_of(
      R"("opset": "onnx:22", "op": "GlobalLpPool", "attributes": {"p": 1})", {1, 1, 1, 2}));
  EXPECT_EQ(global[kTaps], "1|2");
  EXPECT_EQ(global[kWorking + "[1]/span"], "output[0, 0, 0, 0] = (|1|1 + |2|1)1/1 = 3");
}

TEST(Drawing, ShowsWhereAWrongIndexPoints) {
  Finding finding = finding_of(kPairs + R"(, "indices": true)", {1, 1, 4});
  finding.kind = FailureKind::index;
  finding.wrong_elements = {1};
  actual_of(finding).indices->set(1, 0);
  const Document page = drawing_of(finding);
  EXPECT_EQ(page[kActual + "/figure[.//mark]/figcaption"], "indices i64 [1, 1, 2]");
  EXPECT_EQ(page[kInput + "//sub"], "0|1|2|3");
  EXPECT_EQ(page["//td[@class='pointed']/sub | //td[@class='tap winner']/sub"], "0|3");
  EXPECT_TRUE(page.says(kWorking, "= 4 at index 3 ✕ actual: 4 at index 0"));
}

TEST(Drawing, AWrongShapeLeavesHoles) {
  Finding finding = finding_of(kPairs, {1, 1, 5});
  finding.kind = FailureKind::shape;
  actual_of(finding).output = Tensor(ElementType::f32, {1, 1, 3}, {2, 4, 5});
  const Document surplus = drawing_of(finding);
  EXPECT_EQ(surplus["//mark"], "[1, 1, 2]|none|[1, 1, 3]|5|✕ actual: 5");
  EXPECT_EQ(surplus[kTaps], "5|over");
  EXPECT_TRUE(surplus.says(kWorking, "output[0, 0, 2] should not exist"));

  actual_of(finding).output = Tensor(ElementType::f16, {1, 1, 1}, {2});
  const Document lacking = drawing_of(finding);
  EXPECT_EQ(lacking[kActual + "//mark"], "f16|[1, 1, 1]|none");
  EXPECT_EQ(lacking[kTaps], "3|4");

  actual_of(finding).output = Tensor(ElementType::f32, {1, 0});
  EXPECT_EQ(drawing_of(finding)[kActual + "//p"], "no elements");
  actual_of(finding).output = Tensor(ElementType::f32, {}, {5});
  EXPECT_EQ(drawing_of(finding)[kActual + "//td"], "5");
}

TEST(Drawing, ACrashStillShowsTheWindowThatReachesOutFurthest) {
  Finding finding = finding_of(kOverhanging, {1, 1, 5});
  finding.kind = FailureKind::crash;
  finding.actual.reset();
  EXPECT_EQ(drawing_of(finding)[kActual + "/p"], "No answer: crash");
  EXPECT_EQ(drawing_of(finding)[kTaps], "4|5|pad|over");
  finding.actual = Invalid{"no"};
  EXPECT_EQ(drawing_of(finding)[kActual + "/p"], "Refused: no");
}

TEST(Drawing, ACaseWithoutWindowsIsDrawnPlain) {
  const Document invalid = drawing_of(failing_result().findings[2]);
  EXPECT_EQ(invalid[kExpected + "/p"], "A refusal: kernel_size must be positive");
  Finding unknown = with_value(finding_of(kPairs, {1, 1, 4}), 1, 7);
  unknown.shrunk.op = "FuturePool";
  unknown.wrong_elements = {-1, 1, 99};
  const Document page = drawing_of(unknown);
  EXPECT_EQ(page[kInput + "//td | //mark"], "1|2|3|4|4|7");
  EXPECT_EQ(page.count("//@data-window"), 0U);
}

TEST(Drawing, ALargeCaseIsDrawnAroundItsWrongElement) {
  const Document page = drawing_of(with_value(
      finding_of(R"("opset": "torch", "op": "max_pool2d", "attributes": {"kernel_size": 2})",
                 {2, 5, 40, 40}),
      (7 * 400) + (11 * 20) + 19, -1));
  EXPECT_EQ(page[kActual + "//table[.//mark]/caption | " + kActual + "//tr[.//mark]/th[1]"],
            "[1, 2, :, :]|11");
  EXPECT_EQ(page[kTaps], "12119|12120|12159|12160");
  EXPECT_EQ(page[kInput + "//p"], "96 of 16,000 elements drawn");
}

TEST(Drawing, ALongWindowKeepsItsEndsAndItsMaximum) {
  Case question = finding_of(R"("opset": "onnx:22", "op": "GlobalMaxPool")", {1, 1, 900}).shrunk;
  question.input.set(400, kNaN);
  const Document page = drawing_of(finding_of(question));
  EXPECT_TRUE(page.says(kTaps, "1|2|3|"));
  EXPECT_TRUE(page.says(kTaps, "|400|nan|402|"));
  EXPECT_TRUE(page.says(kTaps, "|899|900"));
  EXPECT_TRUE(page.says(kWorking, "9, … 891 more) = nan"));
}

TEST(Drawing, TapsFarApartAreAllDrawn) {
  const Document page = drawing_of(finding_of(R"("opset": "onnx:22", "op": "MaxPool",
      "attributes": {"kernel_shape": [3], "dilations": [2000000000000000000],
                     "pads": [2000000000000000000, 2000000000000000000]})",
                                              {1, 1, 1}));
  EXPECT_EQ(page[kTaps], "pad|1|pad");
}

/// What a reader would work out from the lit cells and the divisor is the reference's answer.
TEST(Drawing, TheLitTapsOfGeneratedCasesGiveTheExpectedValue) {
  const Schedule schedule({.types = {ElementType::f64}}, 1);
  int checked = 0;
  for (int index = 0; index < 1600; ++index) {
    Case question = schedule.at(index);
    if (question.input.size() > 300 || question.input.type() != ElementType::f64) continue;
    for (std::int64_t i = 0; i < question.input.size(); ++i) question.input.set(i, (i * 37) % 101);
    Finding finding = finding_of(question);
    const auto* expected = std::get_if<Outputs>(&finding.expected);
    if (expected != nullptr && expected->output.size() > 0) {
      finding.wrong_elements = {index % expected->output.size()};
    }
    SCOPED_TRACE(to_text(question));
    const Document page = drawing_of(finding);
    const auto geometry = Geometry::of(finding);
    ASSERT_EQ(geometry.has_value(), expected != nullptr);
    if (finding.wrong_elements.empty() || geometry->plan().reduction == Reduction::lp) continue;
    const std::size_t taps = page.count(kTaps);
    const bool is_whole = page.count(kInput + "//*[self::p or .='⋯' or .='⋮']") == 0;
    if (!is_whole || !page.says(kWorking, "has " + std::to_string(taps) + " tap")) {
      // Only grids along a third axis can be left out without dots.
      EXPECT_TRUE(!is_whole || geometry->plan().axes.size() > 2);
      continue;
    }
    std::istringstream values(page[kTaps + "[not(.='pad' or .='over')]/text()"]);
    double sum = 0;
    double greatest = -1;
    for (std::string value; std::getline(values, value, '|');) {
      sum += std::stod(value);
      greatest = std::max(greatest, std::stod(value));
    }
    if (greatest < 0) continue;
    const std::string divisor = page[kWorking + "//b[@class='divisor']"];
    EXPECT_DOUBLE_EQ(divisor.empty() ? greatest : sum / std::stod(divisor),
                     static_cast<double>(expected->output.at(finding.wrong_elements[0])));
    if (expected->indices) {
      EXPECT_EQ(page["//td[contains(@class, 'winner')]/sub"],
                element_text(ElementType::i64, expected->indices->at(finding.wrong_elements[0])));
    }
    ++checked;
  }
  EXPECT_GT(checked, 200);
}

}  // namespace
}  // namespace poolcheck::reports
