#include "poolcheck/formats/case_files.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/json_stream.hpp"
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

TEST(CaseText, SaysThatATextIsEmpty) {
  EXPECT_TRUE(contains(input_error_of([] { parse_case("# Later.\n"); }), "case:2:1: it is empty"));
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
      {changed("[1,2]", "[1,[2]]"), "data[1]: an array is not a number"},
      {changed("[1,2]", "[[1],2]"), "data[1]: 2, where the first of its kind is an array of 1"},
      {changed("[1,2]", "[[[1],[2,3]]]"), "data[0][1]: an array of 2, where the first"},
      {changed("[1,2]", "[[1,null]]"), "data[0][1]: null is not a number"},
      {changed("[1,2]", "[[1,2],[3,4]]"), "shape is [1, 1, 2], but data has the shape [2, 2]"},
      {changed("[1,2]", R"("1 2")"), "data must be an array or the name of a .npy file"},
      {changed(R"("shape":[1,1,2],)", ""), "the key 'shape' is missing"},
      {changed("f32", "float"), "32 bits in torch and 64 in NumPy; write f32 or f64"},
      {changed(R"("opset")", R"("format":2,"new":0,"opset")"),
       "c.json:2: case format 2 is unknown; this poolcheck reads format 1"},
      {changed(R"(tract","op":"GlobalMaxPool","attributes":{)",
               R"(openvino:1","op":"AvgPool","attributes":{"exclude_pad":1,"exclude-pad":0)"),
       "are one attribute, and both are given"},
      {changed("[1,2]", "[NaN,-0,x]"), "c.json:2:109: malformed JSON"},
      {"/* " + kLine, "c.json:2:1: malformed JSON: the comment is not closed"},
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

// The format is released: these files never change.
const std::string kGoldenCases =
#include "cases.jsonl.inc"
    ;
const std::string kGoldenCasesAsTyped =
#include "cases-as-typed.json.inc"
    ;

TEST(CaseFile, EveryFormGivesTheGoldenCases) {
  std::string from_windows = "\xef\xbb\xbf";
  for (const char letter : kGoldenCasesAsTyped)
    from_windows.append(letter == '\n' ? 1 : 0, '\r').push_back(letter);
  const ScratchFolder folder;
  for (const std::string& content : {kGoldenCases, kGoldenCasesAsTyped, from_windows}) {
    std::string clean;
    for_each_case(folder.write("c.json", content),
                  [&](const StoredCase& stored) { clean += to_text(stored.value) + '\n'; });
    EXPECT_EQ(clean, kGoldenCases);
  }
}

/// "c" for each case, "E" for each bad one, and "e" for each other error.
std::string outline_of(const std::string& content) {
  const ScratchFolder folder;
  std::string outline;
  for_each_case(
      folder.write("c.json", content),
      [&](const StoredCase& stored) { outline += to_text(stored.value) == kLine ? 'c' : '?'; },
      [&](const BadCase& bad) { outline += bad.takes_place_of_case ? 'E' : 'e'; });
  return outline;
}

TEST(CaseFile, ADamagedLineIsOneBadCaseAndLosesNoOther) {
  const auto among_good = [](const std::string& line) {
    std::string outline = outline_of(kLine + '\n' + line + '\n' + kLine + '\n' + kLine);
    std::erase(outline, 'e');
    return outline;
  };
  for (std::size_t at = 1; at < kLine.size(); ++at) {
    EXPECT_EQ(among_good(kLine.substr(0, at)), "cEcc") << kLine.substr(0, at);
    for (const char* slip : {"", "\"", "}", "]", "[", ",", "\\", "#"}) {
      const std::string line = std::string(kLine).replace(at, 1, slip);
      const std::string outline = among_good(line);
      // Cases may share a line, so this makes two of one.
      const bool is_split =
          line.find("}{") != std::string::npos || line.find("]{") != std::string::npos;
      EXPECT_TRUE(outline.size() == (is_split ? 5 : 4) && outline[0] == 'c' &&
                  outline.ends_with("cc"))
          << outline << " for " << line;
    }
  }
  EXPECT_EQ(among_good("Cases\nof Monday"), "cEEcc");
  EXPECT_EQ(among_good(std::string(1, '\0')), "ccc");
  EXPECT_EQ(among_good("{\"a\":" + std::string(100, '[')), "cEcc");
}

TEST(CaseFile, ABadCaseLosesNoOtherOfAnArray) {
  const std::string repeated = changed("{},", R"({"p":1,"p":2},)");
  EXPECT_EQ(outline_of("[" + kLine + "," + repeated + ",7,{oops}," + kLine + "]"), "cEEEc");
  EXPECT_EQ(outline_of("[" + kLine + kLine + ",]"), "cece");
  EXPECT_EQ(outline_of(kLine + ",\n" + kLine), "cec");
  const std::string pretty = Json::parse(kLine).dump(2);
  const auto outline_without = [&](char lost) {
    const std::string damaged = std::string(pretty).erase(pretty.find(lost), 1);
    return outline_of("[\n" + damaged + ",\n" + pretty + ",\n" + damaged + "\n]");
  };
  for (const char lost : {'"', '}', ']', ','}) EXPECT_EQ(outline_without(lost), "EcE") << lost;
}

TEST(CaseFile, SaysThatAnOpenBracketTookTheRestOfAOneLineArray) {
  const std::string open_brace = "[" + kLine + "," + changed("]}}", "]}") + "," + kLine;
  const std::string open_quote = "[" + changed("tract\"", "tract") + "," + kLine;
  for (const char* end : {"]", "]\n"}) {
    EXPECT_EQ(outline_of(open_brace + end), "cEe");
    EXPECT_EQ(outline_of(open_quote + end), "Ee");
  }
}

TEST(CaseFile, GivesTheColumnOfACaseThatSharesItsLine) {
  const std::string column = std::to_string(kLine.size() + 3);
  EXPECT_TRUE(contains(error_in("[" + kLine + "," + changed("input", "inptu") + "]"),
                       "c.json:1:" + column + ": unknown key 'inptu'"));
}

TEST(CaseFile, TakesAnySpellingOfAnIndexType) {
  const auto index_type = [](const std::string& typed) {
    Json json = Json::parse(changed("tract", "openvino:14"));
    json["attributes"]["index_element_type"] = typed;
    return to_json(case_from_file_json(json, {}).attributes.at("index_element_type"));
  };
  EXPECT_EQ(index_type("int32"), "i32");
  EXPECT_EQ(index_type("np.Int64"), "i64");
  EXPECT_EQ(index_type("I32"), "i32");
  EXPECT_EQ(index_type("long"), "long");
}

TEST(CaseFile, ALinkToNothingIsCalledThat) {
  const ScratchFolder folder;
  std::filesystem::create_symlink("absent", folder.path() / "c.json");
  EXPECT_TRUE(contains(input_error_of([&] { read_cases({folder.path() / "c.json"}); }),
                       "; it is a link to 'absent'"));
}

TEST(CaseFile, IsRefusedPastTheLimits) {
  std::string ones;
  std::string keys;
  for (int number = 0; number < kMostKeys; ++number) {
    if (std::cmp_less(number, kHighestRank)) ones += "1,";
    keys += "\"" + std::to_string(number) + "\":0,";
  }
  EXPECT_TRUE(
      contains(error_in(changed("1,1,2", ones + "2")), "rank of 33 is past the limit of 32"));
  EXPECT_TRUE(contains(error_in(changed("[1,2]", std::string(33, '[') + std::string(33, ']'))),
                       "rank of 33"));
  EXPECT_TRUE(contains(error_in(changed("1,1,2", "1,1,134217729")), "limit of 134217728 elements"));
  EXPECT_TRUE(contains(error_in("{" + keys + "\"a\":0}"), "past the limit of 4096 keys"));
  EXPECT_TRUE(contains(error_in(changed("tract", std::string(kMostTokenBytes, 'x'))),
                       "past the limit of 16 MiB; the rest is not read"));

  const ScratchFolder folder;
  const std::filesystem::path sparse = folder.write("c.json", kLine);
  std::filesystem::resize_file(sparse, kMostJsonBytes + 1);
  EXPECT_TRUE(contains(input_error_of([&] { read_cases({sparse}); }), "past the limit of 4 GiB"));
  EXPECT_TRUE(contains(input_error_of([] { read_cases({"/dev/zero"}); }), "this is not text"));
  std::istringstream pipe("[" + std::string(1 << 20, ' ') + "]");
  EXPECT_TRUE(contains(input_error_of([&] { JsonStream(pipe, "pipe", 1 << 20).only_value(); }),
                       "the JSON value is past the limit of 1 MiB"));
}

TEST(CaseFolder, GoesOnAfterAFileThatCannotBeRead) {
  const ScratchFolder folder;
  folder.write("a/model.onnx", "not a model");
  std::filesystem::create_symlink("absent", folder.path() / "b.json");
  folder.write("c.json", "\xff\xfe{");
  folder.write("results.json", kLine + '\n' + kLine);
  std::string outline;
  stream_cases(
      {folder.path()}, [&](const StoredCase& /*stored*/) { outline += 'c'; },
      [&](const BadCase& /*bad*/) { outline += 'e'; });
  EXPECT_EQ(outline, "eeecc");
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
