#include "poolcheck/formats/case_files.hpp"

#include <gtest/gtest.h>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/tests/make_case.hpp"

namespace poolcheck {
namespace {

const std::string kLine =
    R"({"opset":"tract","op":"GlobalMaxPool","attributes":{},"input":{"dtype":"f32","shape":[1,1,2],"data":[1,2]}})";

std::string changed(const std::string& from, const std::string& to) {
  return std::string(kLine).replace(kLine.find(from), from.size(), to);
}

std::vector<std::string> lines_of_cases(const std::string& content) {
  const ScratchFolder folder;
  std::vector<std::string> lines;
  for (const StoredCase& stored : read_cases({folder.write("c.json", content)}).cases) {
    EXPECT_EQ(to_text(stored.value), kLine);
    lines.push_back(stored.place.substr(stored.place.rfind(':') + 1));
  }
  return lines;
}

std::string error_in(const std::string& content) {
  return input_error_of([&] { lines_of_cases(content); });
}

TEST(CaseText, ReadsTheDocumentedForm) {
  const Case question = parse_case(R"({"name": "optional", "opset": "onnx:22", "op": "MaxPool",
    "attributes": {"kernel_shape": [2], "strides": [2], "ceil_mode": 1}, "indices": true,
    "input": {"dtype": "f32", "shape": [1, 1, 3], "data": [1, -2, "-inf"]},
    "expected": {"output": {"shape": [1, 1, 2], "data": [1, "-inf"]},
                 "indices": {"shape": [1, 1, 2], "data": [0, 2]}}})");
  EXPECT_EQ(question.opset, (Opset{"onnx", 22}));
  EXPECT_EQ(question.attributes.at("kernel_shape"), Attribute::list({2}));
  EXPECT_EQ(question.input, Tensor(ElementType::f32, {1, 1, 3}, {1, -2, -kInfinity}));
  EXPECT_EQ(question.expected, Answer(Outputs{Tensor(ElementType::f32, {1, 1, 2}, {1, -kInfinity}),
                                              Tensor(ElementType::i64, {1, 1, 2}, {0, 2}), false}));
  EXPECT_EQ(parse_case(to_text(question)), question);
}

TEST(CaseText, KeepsEveryValueBitForBit) {
  for (const ElementType type : kElementTypes) {
    const ElementTraits& limits = traits(type);
    std::vector<Number> values{limits.lowest, limits.highest, limits.highest - 1,
                               limits.smallest_subnormal};
    // The shortest decimal of the last is the one that rounds wrongly by way of a double.
    if (limits.is_float)
      values.insert(values.end(), {kNaN, kInfinity, -0.0L, 0.1L, 1e9L / 65536, 7.038531e-26F});
    const Case question = make_case(
        "torch", "x", R"("a": null, "b": [1, null], "c": 2.0, "d": true, "e": "inf", "f": [])",
        {std::ssize(values)}, values, type);
    EXPECT_EQ(parse_case(to_text(question)), question) << to_text(question);
  }
  EXPECT_EQ(element_text(ElementType::f32, 0.1F), "0.1");
}

TEST(CaseFile, HoldsAnObjectAnArrayOrLines) {
  using Lines = std::vector<std::string>;
  EXPECT_EQ(lines_of_cases(kLine), Lines{"1"});
  EXPECT_EQ(lines_of_cases("[\n" + kLine + ",\n\n" + kLine + "\n]\n"), (Lines{"2", "4"}));
  EXPECT_EQ(lines_of_cases("\xef\xbb\xbf" + kLine + "\r\n\r\n" + kLine + "\r\n"),
            (Lines{"1", "3"}));
  EXPECT_EQ(lines_of_cases(" \n[]"), Lines{});
}

TEST(CaseFile, ErrorsNameThePlaceTheCauseAndTheNearestSpelling) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {changed("attributes", "atributes"),
       "c.json:2: unknown key 'atributes'; did you mean 'attributes'?"},
      {changed("f32", "f23"), "c.json:2: input: unknown dtype 'f23'; did you mean 'f32'?"},
      {changed(R"("op":"GlobalMaxPool",)", ""), "c.json:2: the key 'op' is missing"},
      {changed("[1,2]", "[1]"), "has 2 elements, but data, which is flat, has 1"},
      {changed("[1,2]", "[[1],[2]]"), "data[0]: an array is not a number"},
      {changed("[1,2]", "[1,1e39]"), "data[1]: 1e+39 is not a value of f32"},
      {changed("[1,2]", "[1,1e999]"), "malformed JSON: number overflow"},
      {changed(R"(f32","shape":[1,1,2],"data":[1,)", R"(u8","shape":[1,1,2],"data":[256,)"),
       "256 is not a value of u8"},
      {changed(R"(f32","shape":[1,1,2],"data":[1,)", R"(i64","shape":[1,1,2],"data":[1.5,)"),
       "1.5 is not a value of i64"},
      {changed("[1,1,2]", "[4294967296,4294967296,2]"), "overflows 64 bits"},
      {changed("[1,1,2]", "[1,-1,-2]"), "is negative"},
      {changed("{},", R"({"p":1,"p":2},)"), "the key 'p' is repeated"},
      {changed("{},", R"({"p":{}},)"), "attribute 'p': a value is a number"},
      {changed("{},", R"({},"expected":{},)"), "expected: an answer has exactly one of"},
      {changed("{},", "{},,"), "c.json:2:55: malformed JSON"},
      {kLine.substr(0, 60) + "\n" + kLine, "c.json:2:"},
      {"[" + kLine + kLine + "]", "expected ',' or ']'"},
      {"[" + kLine + ",]", "malformed JSON"},
      {"[" + kLine, "the array is not closed"},
      {std::string(100'000, '['), "nested more than 64"},
      {"\xff\xfe", "UTF-16"},
      {"7", "a case must be an object, not 7"}};
  for (const auto& [text, message] : mistakes)
    EXPECT_TRUE(contains(error_in(std::string(kLine).append("\n").append(text)), message));
}

TEST(CaseFolder, IsSearchedInOrderOfNameAndOnce) {
  const ScratchFolder folder;
  folder.write("b/deep.jsonl", kLine);
  folder.write("a.json", kLine);
  folder.write("test_pool/data.json", kLine);
  folder.write("out/results.json", R"({"format": 1, "findings": []})");
  folder.write("test_lost/test_data_set_0/input_0.pb", "");
  folder.write("README.md", "not a case");
  folder.write("test_resnet/data.json", R"({"url": ""})");
  std::filesystem::create_directory_symlink(folder.path(), folder.path() / "loop");
  const StoredCases found = read_cases({folder.path()});
  ASSERT_EQ(found.cases.size(), 3U);
  EXPECT_TRUE(contains(found.skipped.at(0), "no model.onnx"));
  EXPECT_TRUE(contains(found.cases[0].place, "a.json:1"));
  EXPECT_TRUE(contains(found.cases[1].place, "deep.jsonl:1"));

  const std::string missing = input_error_of([&] { read_cases({folder.path() / "a.jsn"}); });
  EXPECT_TRUE(contains(missing, "No such file or directory; did you mean"));
  EXPECT_TRUE(contains(missing, "a.json'?"));
}

}  // namespace
}  // namespace poolcheck
