#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/generators/sweep/sweep.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/opsets.hpp"

namespace poolcheck {
namespace {

std::vector<Case> cases_of(const Sweep& sweep) {
  std::vector<Case> all;
  all.reserve(sweep.size());
  for (std::int64_t number = 0; number < sweep.size(); ++number) all.push_back(sweep.at(number));
  return all;
}

std::int64_t entry(const Case& question, const std::string& name, std::size_t place = 0) {
  return as_integer(question.attributes.at(name).items.at(place)).value();
}

std::string refusal_of_box(const std::string& text) {
  try {
    return "accepted as " + to_string(parse_box(text));
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Box, KeepsTheDefaultsOfWhatIsLeftOut) {
  const std::string text = to_string(parse_box("input=1-16,kernel=7,pad=0"));
  EXPECT_EQ(text, "input=1-16,kernel=7,stride=1-4,dilation=1-3,pad=0,output=1-12,rank=1-3");
  EXPECT_EQ(to_string(parse_box(text)), text);
}

TEST(Box, SaysWhatIsWrong) {
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"", "expected SIZE=FIRST-LAST"},
                                          {"input=1,", "expected SIZE=FIRST-LAST"},
                                          {"kernal=2", "did you mean 'kernel'"},
                                          {"input=0-3", "within 1-256, not '0-3'"},
                                          {"input=5-3", "rising range"},
                                          {"pad=-1", "within 0-64"},
                                          {"stride=1-", "not '1-'"},
                                          {"rank=99999999999999999999", "within 1-3"},
                                          {"pad=1,pad=2", "pad is given twice"},
                                          {"input=1-256,pad=0-64", "the limit is 2000000"}}) {
    EXPECT_NE(refusal_of_box(text).find(cause), std::string::npos) << refusal_of_box(text);
  }
}

// The counts and sets below are worked out from the opsets' formulas, without the reference.
TEST(Enumeration, HasEachGeometryOfTorchAtEachPosition) {
  using Key = std::tuple<int, std::int64_t, std::int64_t, std::int64_t, std::int64_t, std::int64_t,
                         bool, bool>;
  std::set<Key> wanted;
  for (int number = 0; number < 4 * 3 * 2 * 2 * 3 * 2; ++number) {
    const int input = 4 + (number % 4);
    const int kernel = 1 + (number / 4 % 3);
    const int stride = 1 + (number / 12 % 2);
    const int dilation = 2 + (number / 24 % 2);
    const int pad = number / 48 % 3;
    const bool ceil_mode = number / 144 == 1;
    const int room = input + (2 * pad) - ((kernel - 1) * dilation) - 1;
    if (2 * pad > kernel || room + (ceil_mode ? stride - 1 : 0) < 0) continue;
    for (int place = 0; place < 3; ++place) {
      for (const bool indices : {false, true})
        wanted.emplace(place, input, kernel, stride, dilation, pad, ceil_mode, indices);
    }
  }
  const Sweep sweep({{{{"torch"}}, {"max_pool3d"}},
                     parse_box("input=4-7,kernel=1-3,stride=1-2,dilation=2-3,pad=0-2")});
  EXPECT_EQ(sweep.census().valid, std::ssize(wanted));
  EXPECT_EQ(sweep.census().valid + sweep.census().invalid, 4 * 3 * 2 * 2 * 3 * 2 * 3 * 2);

  std::set<Key> found;
  for (const Case& question : cases_of(sweep)) {
    if (lower(question).violation) continue;
    const Shape& shape = question.input.shape();
    const int place =
        static_cast<int>(std::max_element(shape.begin() + 2, shape.end()) - (shape.begin() + 2));
    found.emplace(place, shape[2 + place], entry(question, "kernel_size", place),
                  entry(question, "stride", place), entry(question, "dilation", place),
                  entry(question, "padding", place),
                  std::get<bool>(question.attributes.at("ceil_mode").items.front()),
                  question.indices);
  }
  EXPECT_EQ(found, wanted);
}

/// Of the default box, at one position.
std::int64_t valid_geometries_of_onnx_22() {
  const auto valid = [](int room, int stride, bool ceil_mode) {
    return room + stride + (ceil_mode ? stride - 1 : 0) >= 0 ? 1 : 0;  // No size is negative.
  };
  std::int64_t count = 0;
  for (int number = 0; number < 12 * 5 * 4 * 3; ++number) {
    const int stride = 1 + (number / 60 % 4);
    const int room = 1 + (number % 12) - ((number / 12 % 5 * (1 + (number / 240))) + 1);
    count += 4 + (2 * valid(room, stride, false));  // Two kinds of SAME, and VALID.
    for (int pads = 0; pads < 25; ++pads) {
      const int padded = room + (pads / 5) + (pads % 5);
      count += valid(padded, stride, false) + valid(padded, stride, true);
    }
  }
  return count;
}

TEST(Enumeration, CountsTheDefaultBoxOfOnnx) {
  SweepRequest request{{{{"onnx", 22}}, {"MaxPool"}}};
  EXPECT_EQ(Sweep(request).census().valid, valid_geometries_of_onnx_22() * 6 * 2);
  request.all_numberings = true;
  request.jobs = 3;
  const Sweep sweep(request);
  EXPECT_EQ(sweep.census().valid, valid_geometries_of_onnx_22() * 6 * 3);
  EXPECT_EQ(sweep.census().valid + sweep.census().invalid, 720 * (25 + 3) * 2 * 6 * 3);
}

TEST(Enumeration, CountsAdaptiveAndGlobalPools) {
  const auto count = [](const std::string& op) { return Sweep({{{}, {op}}}).size(); };
  EXPECT_EQ(count("AdaptiveMaxPool"), 12 * 12 * 6 * 2);
  EXPECT_EQ(count("adaptive_avg_pool2d"), 12 * 12 * 2);
  EXPECT_EQ(count("GlobalAvgPool"), 12 * 6);
}

TEST(Enumeration, ReachesEveryOperatorAndTypeWithFewInvalidCases) {
  const Sweep sweep({.box = parse_box("input=2-3,kernel=2-3,stride=2,dilation=1-2,pad=1-2")});
  std::set<std::pair<const OperatorVersion*, ElementType>> reached;
  std::int64_t invalid = 0;
  for (const Case& question : cases_of(sweep)) {
    invalid += lower(question).violation ? 1 : 0;
    reached.emplace(&operator_of(question.opset, question.op), question.input.type());
  }
  EXPECT_EQ(sweep.valid_cases(), sweep.census().valid);
  EXPECT_EQ(invalid, sweep.invalid_cases());
  EXPECT_EQ(invalid, sweep.size() / 100);
  for (const Subject& subject : Selection().subjects()) {
    EXPECT_TRUE(reached.contains({subject.version, ElementType::f32})) << subject.version->title();
    if (subject.opset.family == "torch") continue;  // Its few cases cannot have every type.
    for (const ElementType type : subject.types)
      EXPECT_TRUE(reached.contains({subject.version, type})) << subject.version->title();
  }
}

TEST(Enumeration, GivesEachGeometryBothStorageOrdersAtEachRankAboveOne) {
  const Sweep sweep({{{{"onnx", 8}}, {"MaxPool"}}, parse_box("input=5,kernel=3,stride=1,pad=1")});
  std::set<std::tuple<std::int64_t, bool, std::int64_t>> found;
  for (const Case& question : cases_of(sweep)) {
    if (question.indices && question.input.rank() > 3 && question.attributes.contains("pads"))
      found.emplace(question.input.rank(), true, entry(question, "storage_order"));
  }
  EXPECT_EQ(found.size(), 4);
}

TEST(Enumeration, SpreadsFewerCasesOverTheBox) {
  SweepRequest request{{{{"onnx", 1}}}, parse_box("input=1-6,pad=0-1")};
  const std::vector<Case> whole = cases_of(Sweep(request));
  request.most_cases = 90;
  std::set<std::string> ops;
  for (const Case& question : cases_of(Sweep(request))) {
    ops.insert(question.op);
    EXPECT_NE(std::ranges::find(whole, question), whole.end());
  }
  EXPECT_TRUE(ops.contains("MaxPool") && ops.contains("AveragePool") && ops.contains("LpPool"));
  request.most_cases.reset();
  request.seed = 2;
  EXPECT_EQ(Sweep(request).at(7).attributes, whole[7].attributes);
  EXPECT_NE(Sweep(request).at(7).input, whole[7].input);
}

TEST(Enumeration, StaysInsideADeclaration) {
  const Capabilities declared = parse_capabilities(
      R"({"supports": [{"opsets": ["onnx:22"], "ops": ["MaxPool"], "dtypes": ["i8"],
                        "spatial_rank": [2], "indices": false, "kernel": [3, 4], "stride": 2,
                        "dilation": 1, "pad": 0, "batch": 1, "channels": [8, 16],
                        "attributes": {"ceil_mode": [0], "auto_pad": ["NOTSET"]}}],
          "invalid_cases": false})",
      "test");
  const Sweep sweep({.box = parse_box("input=4-9,pad=0-1"), .targets = {declared}});
  EXPECT_EQ(sweep.size(), 6 * 2 * 2);
  EXPECT_GT(sweep.census().undeclared, 0);
  for (const Case& question : cases_of(sweep)) {
    Expectation expectation(question);
    EXPECT_TRUE(declared.includes(expectation));
  }
  EXPECT_THROW(Sweep({.box = parse_box("kernel=1,pad=0"), .targets = {declared}}), InputError);
}

TEST(Enumeration, GivesEachTargetAllThatItDeclares) {
  const Capabilities halves = parse_capabilities(R"({"supports": [{"dtypes": ["f16"]}]})", "test");
  const Selection selection{{{"tract"}}, {"GlobalMaxPool"}};
  EXPECT_EQ(Sweep({.selection = selection, .targets = {halves, halves}}).size(), 12 * 6);
  const Sweep both({.selection = selection, .targets = {halves, {}}});
  EXPECT_EQ(both.size(), 2 * 12 * 6);
  EXPECT_TRUE(both.census().has_repeats);
}

}  // namespace
}  // namespace poolcheck
