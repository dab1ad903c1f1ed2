#include <gtest/gtest.h>

#include <algorithm>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/tests/for_cases.hpp"
#include "poolcheck/reports/reproducers/literals.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"
#include "poolcheck/reports/reproducers/tests/support.hpp"
#include "poolcheck/reports/tests/samples.hpp"

namespace poolcheck {
namespace {

using reports::LongFiles;
using reports::Reproducer;

std::vector<Reproducer> files_of(const Result& result, LongFiles long_files = LongFiles::filled) {
  return reproducers_of(result, result.findings.at(0), long_files);
}

std::string names_of(const Result& result) {
  std::string names;
  for (const Reproducer& one : files_of(result)) names += one.file + " ";
  return names;
}

std::string content_of(const std::vector<Reproducer>& files, const std::string& file) {
  return files.at(std::ranges::find(files, file, &Reproducer::file) - files.begin()).content;
}

Case read_back_model(const Result& result) {
  const ScratchFolder folder;
  for (const Reproducer& one : files_of(result)) {
    if (one.file.starts_with("onnx/")) folder.write(one.file, one.content);
  }
  return read_cases({folder.path()}).cases.at(0).value;
}

const Case kPair{{"onnx", 22},
                 "MaxPool",
                 {{"kernel_shape", Attribute::list({2})}},
                 false,
                 Tensor(ElementType::f32, {1, 1, 2}, {1, 6})};

TEST(Reproducers, SuitTheTargetAndTheOpset) {
  const std::string common = "reproduce_test.cpp bug-report.md ";
  EXPECT_EQ(
      names_of(result_with_finding(kPair)),
      "case.json replay.sh reproduce.py " + common +
          "onnx/model.onnx onnx/test_data_set_0/input_0.pb onnx/test_data_set_0/output_0.pb ");
  const Case adaptive{{"openvino", 8},
                      "AdaptiveAvgPool",
                      {{"output_shape", Attribute::list({1})}},
                      false,
                      kPair.input};
  EXPECT_EQ(names_of(result_with_finding(adaptive, "plugin:a.so")),
            "case.json replay.sh " + common +
                "openvino/model.xml openvino/model.bin openvino/x.npy openvino/y.npy ");
}

TEST(Reproducers, ABackendTestReadsBackAsItsCase) {
  int invalid = 0;
  Selection selection;
  selection.opsets = {{"onnx"}};
  for_cases(selection, 200, [&](const Case& question, std::int64_t /*number*/) {
    const Result result = result_with_finding(question);
    if (!contains(names_of(result), "model.onnx")) return;
    const Case back = read_back_model(result);
    const Answer& expected = result.findings[0].expected;
    EXPECT_TRUE(back.input == question.input && back.indices == question.indices)
        << to_text(question);
    EXPECT_TRUE(Expectation(back).principal().index() == expected.index()) << to_text(question);
    if (std::holds_alternative<Invalid>(expected)) {
      ++invalid;
      EXPECT_FALSE(back.expected);
    } else {
      EXPECT_TRUE(back.expected == expected && Expectation(back).principal() == expected)
          << to_text(question);
    }
  });
  EXPECT_GT(invalid, 0);
}

TEST(Reproducers, TakeTheCodePathThatFailed) {
  Result result = result_with_finding(kPair);
  result.targets = {{"onnxruntime", "1.24.2"}};
  result.findings[0].paths = {"optimized static with-indices"};
  EXPECT_TRUE(std::get<Outputs>(*read_back_model(result).expected).indices ==
              Tensor(ElementType::i64, {1, 1, 1}, {1}));
  const std::string report = content_of(files_of(result), "bug-report.md");
  EXPECT_TRUE(contains(report, R"(PATHS = ["optimized static with-indices"])"));
  EXPECT_TRUE(contains(report, "pip install onnxruntime==1.24.2 onnx numpy\n"));
}

TEST(Reproducers, OfAnInfiniteNormCallLibtorchAndNotPython) {
  const Attributes attributes{{"kernel_size", Attribute::list({2})},
                              {"norm_type", Attribute::scalar(std::string("inf"))}};
  const Result result =
      result_with_finding({{"torch"}, "lp_pool1d", attributes, false, kPair.input}, "libtorch");
  EXPECT_FALSE(contains(names_of(result), "reproduce.py"));
  EXPECT_TRUE(contains(content_of(files_of(result), "reproduce_test.cpp"),
                       "LPPoolOptions<1>(INFINITY, {2}).stride({2})"));
}

TEST(Reproducers, OfALongCaseStaySmall) {
  Case question = kPair;
  question.input = Tensor(ElementType::f32, {1, 1, 70'000});
  question.input.set(69'999, 5);
  std::vector<Reproducer> files = files_of(result_with_finding(question), LongFiles::named_only);
  EXPECT_TRUE(
      contains(content_of(files, "reproduce.py"), "X.flat[[69999]] = np.array([5], X.dtype)"));
  for (const Reproducer& one : files) EXPECT_LT(one.content.size(), 30'000U) << one.file;

  for (std::int64_t at = 0; at < question.input.size(); ++at) question.input.set(at, at);
  files = files_of(result_with_finding(question));
  EXPECT_TRUE(content_of(files, "input.bin") == reports::bytes_of(question.input));
  EXPECT_TRUE(parse_case(content_of(files, "case.json")) == question);
  EXPECT_LT(content_of(files, "bug-report.md").size(), 30'000U);
}

TEST(Reproducers, HoldOnlyCleanTextWhateverAFindingSays) {
  Result result = hostile_result();
  for (const char* op : {"unknown", "MaxPool"}) {
    result.findings[0].shrunk.op = op;
    for (const char* kind : {"", "exec:", "python:", "plugin:", "onnxruntime:", "openvino:"}) {
      result.targets[0].name = result.findings[0].target = kind + kHostile;
      for (const Reproducer& one : files_of(result))
        EXPECT_TRUE(!one.is_text || is_clean_text(one.content)) << kind << one.file;
    }
  }
}

TEST(Reproducers, HaveAFolderOfTheirOwnInsideTheOutput) {
  Result result = failing_result();
  result.findings[1].id = result.findings[0].id;
  result.findings[2].id = "../x y";
  EXPECT_EQ(reports::reproducer_folder(result, result.findings[0]), "reproducers/a1b2c3");
  EXPECT_EQ(reports::reproducer_folder(result, result.findings[1]), "reproducers/a1b2c3-2");
  EXPECT_EQ(reports::reproducer_folder(result, result.findings[2]), "reproducers/___x_y");
}

TEST(Literals, CannotBeLeftFromInside) {
  EXPECT_EQ(reports::python_string("\"'\\\n\x01\xff\xc3\xa9"),
            "'\"\\'\\\\\\n\\x01\\udcff\xc3\xa9'");
  EXPECT_EQ(reports::cpp_string(std::string("\"\0"
                                            "1?\?/",
                                            6)),
            R"("\"\0001?\?/")");
  EXPECT_EQ(reports::comment("//", "a\nb\\ "), "// a\\x0ab\\.\n");
}

}  // namespace
}  // namespace poolcheck
