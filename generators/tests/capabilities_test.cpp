#include "poolcheck/generators/capabilities.hpp"

#include <gtest/gtest.h>

#include <set>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/generators/tests/for_cases.hpp"

namespace poolcheck {
namespace {

/// `entry` is the inside of one of `supports`, and `rest` more keys of the declaration.
Capabilities supporting(const std::string& entry, const std::string& rest = "") {
  return parse_capabilities(R"({"supports": [{)" + entry + "}]" + rest + "}", "kernel.so");
}

bool covers(const Capabilities& target, const Case& question) {
  Expectation expectation(question);
  return target.includes(expectation);
}

TEST(Capabilities, AreReadFromJson) {
  EXPECT_FALSE(parse_capabilities("", "test").is_declared);
  EXPECT_FALSE(parse_capabilities(R"({"gate_cases": 5})", "test").is_declared);
  const Capabilities target = supporting(
      R"("opsets": ["onnx:7-22", "torch"], "kernel": {"max": 8}, "stride": [4, 2], "dilation": 1)",
      R"(, "layouts": ["channels-last"], "invalid_cases": false, "gate_cases": 2000)");
  EXPECT_TRUE(target.is_declared && !target.takes_invalid_cases && target.gate_cases == 2000);
  EXPECT_EQ(target.layouts, std::vector{Layout::channels_last});
  EXPECT_EQ(target.supports.at(0), (Support{.opsets = {{"onnx", 7, 22}, {"torch"}},
                                            .kernel = {0, 8},
                                            .stride = {2, 4, {2, 4}},
                                            .dilation = {1, 1, {1}}}));
  EXPECT_EQ(parse_capabilities(target.text, "test").supports, target.supports);
}

TEST(Capabilities, TakeZeroAndOneForFlags) {
  EXPECT_EQ(supporting(R"("indices": 0)").supports.at(0).indices, false);
  EXPECT_EQ(supporting(R"("indices": 1)").supports.at(0).indices, true);
  EXPECT_FALSE(supporting("", R"(, "invalid_cases": 0)").takes_invalid_cases);
}

TEST(Capabilities, NameEachMistake) {
  for (const auto& [entry, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"("kernal": 3)", "'kernel'"},
           {R"("opsets": ["onx"])", "'onnx'"},
           {R"("opsets": ["onnx:12-7"])", "not a range"},
           {R"("opsets": ["torch:1-2"])", "no versions"},
           {R"("opsets": ["torch"], "ops": ["MaxPool"])", "operator"},
           {R"("dtypes": ["f33"])", "f33"},
           {R"("without": ["nans"])", "'nan'"},
           {R"("attributes": {"ceilmode": [0]})", "'ceil_mode'"},
           {R"("attributes": {"ceil_mode": []})", "allows no value"},
           {R"("kernel": {"min": 4, "max": 3})", "kernel allows no size"},
           {R"("kernel": [])", "kernel allows no size"},
           {R"("pad": -1)", "cannot be negative"},
           {R"("indices": 2)", "indices must be true or false, not 2"},
           {R"("stride": "2")", "stride"}}) {
    const std::string text = entry;
    const std::string error = input_error_of([&] { supporting(text); });
    EXPECT_TRUE(contains(error, "kernel.so: supports[0]: "));
    EXPECT_TRUE(contains(error, message));
  }
  EXPECT_TRUE(contains(input_error_of([] { parse_capabilities("{", "kernel.so"); }), "kernel.so"));
  EXPECT_TRUE(
      contains(input_error_of([] { supporting("", R"(, "gate_cases": 0)"); }), "at least 1"));
  EXPECT_TRUE(
      contains(input_error_of([] { supporting("", R"(, "layouts": ["nhwc"])"); }), "layout"));
}

TEST(Capabilities, IncludeACaseThatMeetsEveryCondition) {
  const Case question = make_case(
      "onnx:19", "AveragePool", R"("kernel_shape": [3], "strides": [2], "auto_pad": "SAME_UPPER")",
      {1, 2, 4}, {1, 2, 3, 4, 5, 6, 7, kNaN});
  for (const char* entry :
       {"", R"("opsets": ["onnx:7-19"])", R"("pad": [0, 1], "output": 2)", R"("indices": false)",
        R"("attributes": {"auto_pad": ["same_upper"]})", R"("attributes": {"ceil_mode": [false]})",
        R"("attributes": {"dilations": 1, "storage_order": 1})", R"("without": ["tie"])"}) {
    EXPECT_TRUE(covers(supporting(entry), question)) << entry;
  }
  for (const char* entry :
       {R"("opsets": ["onnx:7-18"])", R"("ops": ["MaxPool"])", R"("dtypes": ["f16"])",
        R"("pad": 0)", R"("indices": true)", R"("spatial_rank": 2)", R"("batch": 2)",
        R"("channels": {"max": 1})", R"("input": 5)", R"("kernel": 2)", R"("stride": 1)",
        R"("dilation": 2)", R"("without": ["nan"])", R"("attributes": {"auto_pad": ["VALID"]})",
        R"("attributes": {"count_include_pad": [1]})"}) {
    EXPECT_FALSE(covers(supporting(entry), question)) << entry;
  }
  const Case invalid = make_case("onnx:19", "AveragePool", "", {1, 1, 1}, {});
  EXPECT_TRUE(covers(supporting(R"("kernel": 2)"), invalid));
  EXPECT_FALSE(covers(supporting("", R"(, "invalid_cases": false)"), invalid));
  EXPECT_FALSE(covers(supporting("", R"(, "layouts": ["planar"])"),
                      make_case("mindspore", "MaxPool", R"("format": "NHWC")", {1, 1, 1, 1}, {})));
}

TEST(Capabilities, NarrowToTheCasesInBoth) {
  std::vector<Capabilities> declarations{Capabilities()};
  for (const char* entry :
       {R"("opsets": ["onnx:7-19", "torch"], "kernel": {"max": 3}, "without": ["nan"])",
        R"("opsets": ["onnx"], "kernel": [1, 2, 5], "attributes": {"ceil_mode": [false, true]})",
        R"("opsets": ["onnx:12-22", "openvino:14"], "channels": {"min": 2}, "indices": false)",
        R"("ops": ["GlobalMaxPool", "AvgPool"], "dtypes": ["f32", "f16"], "batch": 1)",
        R"("ops": ["MaxPool", "avg_pool2d"], "attributes": {"ceil_mode": 0}}, {"dtypes": ["f16"])",
        R"("indices": true, "spatial_rank": [1, 2], "batch": {"min": 2}, "without": ["padding"])",
        R"("opsets": ["tract", "mindspore"], "dtypes": ["f32", "f64"])"})
    declarations.push_back(supporting(entry));
  declarations.push_back(supporting("", R"(, "invalid_cases": false, "layouts": ["planar"])"));
  std::vector<Case> cases;
  for_cases({}, 400, [&](const Case& question, std::int64_t) { cases.push_back(question); });

  for (const Capabilities& own : declarations) {
    for (const Capabilities& wanted : declarations) {
      const std::optional<Capabilities> common = narrowed(own, wanted);
      for (const Case& question : cases) {
        Expectation expectation(question);
        const bool is_in_both = own.includes(expectation) && wanted.includes(expectation);
        const bool is_kept = common && common->includes(expectation);
        // An invalid case goes with the valid ones of its operator, of which none may be left.
        if (expectation.lowering().violation && !is_kept) continue;
        ASSERT_EQ(is_kept, is_in_both) << own.text << wanted.text << to_text(question);
      }
    }
  }
}

TEST(Capabilities, NarrowingKeepsWhatOnlyTheTargetCanSay) {
  const Capabilities own = parse_capabilities(
      R"({"layouts": ["channels-last"], "invalid_cases": false, "gate_cases": 7})", "kernel.so");
  EXPECT_EQ(narrowed(own, Capabilities()).value_or(Capabilities()).text, own.text);
  const Capabilities wanted = supporting("", R"(, "layouts": ["planar"], "gate_cases": 9)");
  EXPECT_EQ(
      narrowed(own, wanted).value_or(Capabilities()).text,
      R"({"supports":[{}],"layouts":["channels-last"],"invalid_cases":false,"gate_cases":9})");
  EXPECT_FALSE(
      narrowed(supporting(R"("kernel": [2, 5])"), supporting(R"("kernel": {"min": 3, "max": 4})")));
}

TEST(Focus, GivesVariedValidCasesInsideANarrowDeclaration) {
  for (
      const char* entry :
      {R"("kernel": 3, "stride": 2, "spatial_rank": 2, "channels": [8, 16, 24], "dtypes": ["i8"])",
       R"("kernel": {"min": 20}, "ops": ["MaxPool", "avg_pool2d"])",
       R"("input": [7, 14], "batch": 1, "pad": {"min": 1}, "ops": ["AvgPool"])",
       R"("output": {"min": 5, "max": 6}, "dilation": 2, "opsets": ["onnx:12"], "indices": true)",
       R"("attributes": {"p": [7], "kernel_shape": [9], "auto_pad": ["VALID"]}, "ops": ["LpPool"])",
       R"("attributes": {"ceil_mode": [0]}, "without": ["nan", "padding", "tie", "several-batches"])"}) {
    const Capabilities target =
        supporting(entry, R"(, "invalid_cases": false, "layouts": ["planar"])");
    std::set<Shape> shapes;
    for_cases({}, 200,
              [&](const Case& question, std::int64_t /*index*/) {
                ASSERT_TRUE(covers(target, question)) << entry << to_text(question);
                shapes.insert(question.input.shape());
              },
              {{target}});
    EXPECT_GE(shapes.size(), 60U) << entry;
  }
}

TEST(Focus, SharesItsCasesAmongTheTargetsWhateverTheirOrder) {
  const Capabilities narrow =
      supporting(R"("kernel": 11, "dtypes": ["f16"])", R"(, "invalid_cases": false)");
  const Selection selection{{{"onnx", 22}}, {"MaxPool"}};
  const Schedule reordered(selection, 1, {{Capabilities(), narrow, Capabilities()}});
  int inside = 0;
  for_cases(selection, 200,
            [&](const Case& question, std::int64_t index) {
              inside += covers(narrow, question) ? 1 : 0;
              ASSERT_EQ(question, reordered.at(index));
            },
            {{narrow, Capabilities()}});
  EXPECT_NEAR(inside, 100, 5);
  EXPECT_EQ(Schedule({}, 1, {{supporting("")}}).at(77), Schedule({}, 1).at(77));
}

TEST(Focus, TriesAnOperatorUnderTheLowestDeclaredOpset) {
  const Focus focus{{supporting(R"("opsets": ["onnx:13-22"], "ops": ["MaxPool"])")}};
  const auto opsets_for = [&](const Selection& selection) {
    std::set<std::string> opsets;
    for_cases(
        selection, 60,
        [&](const Case& question, std::int64_t /*index*/) {
          opsets.insert(to_string(question.opset));
        },
        focus);
    EXPECT_EQ(Schedule(selection, 1, focus).subjects().size(), opsets.size());
    return opsets;
  };
  EXPECT_EQ(opsets_for({}), (std::set<std::string>{"onnx:13", "onnx:22"}));
  EXPECT_EQ(opsets_for({{{"onnx", 12}, {"onnx", 17}}}), std::set<std::string>{"onnx:17"});
}

TEST(Focus, RefusesADeclarationThatNoCaseMeets) {
  for (
      const char* entry :
      {R"("opsets": ["torch"])", R"("kernel": {"min": 9}, "input": 4, "pad": 0)",
       R"("input": 9223372036854775807, "kernel": 9223372036854775807, "dilation": 9223372036854775807)",
       R"("spatial_rank": 0)", R"("dtypes": ["i64"])"}) {
    const Capabilities target = supporting(entry);
    const std::string error =
        input_error_of([&] { return Schedule({{{"onnx", 22}}, {"MaxPool"}}, 1, {{target}}); });
    EXPECT_TRUE(contains(error, "no selected case") && contains(error, target.text)) << entry;
  }
}

TEST(LeftOut, SaysWhatIsSelectedButNotDeclared) {
  EXPECT_EQ(left_out({}, {}), std::vector<std::string>());
  const Capabilities target = supporting(
      R"("opsets": ["onnx:11-22"], "dtypes": ["f32", "u8"], "ops": ["MaxPool"], "kernel": {"max": 8},
         "attributes": {"ceil_mode": [0]}, "without": ["nan"])",
      R"(, "invalid_cases": false)");
  EXPECT_EQ(left_out({{{"onnx"}, {"mindspore"}}, {"MaxPool", "LpPool"}}, target),
            (std::vector<std::string>{
                "No operator of mindspore.", "onnx: no LpPool, MaxPool-1, MaxPool-8, MaxPool-10.",
                "onnx: no f64, f16, bf16, i8.", "Only with kernel up to 8, ceil_mode 0, no nan.",
                "No invalid cases."}));
}

}  // namespace
}  // namespace poolcheck
