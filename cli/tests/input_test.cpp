#include <filesystem>
#include <sstream>
#include <vector>

#include "poolcheck/cli/tests/program.hpp"

namespace poolcheck {
namespace {

using Input = Program;

const std::string kGoodLine =
    R"({"opset":"onnx:22","op":"GlobalMaxPool","input":{"dtype":"f32","data":[[[1,2]]]}})"
    "\n";
const std::string kGoodAnswer = R"({"output":{"dtype":"f32","shape":[1,1,1],"data":[2]}})";
const std::string kMixedLines = kGoodLine + "{\"opset\":\n" + kGoodLine +
                                std::string(kGoodLine).replace(10, 4, "onxx") + kGoodLine;

std::vector<std::string> lines_in(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

TEST_F(Input, EvalKeepsALineForEachCase) {
  folder().write("c.jsonl", kMixedLines);
  for (const std::string target : {"reference", "optimized"}) {
    EXPECT_EQ(run("eval c.jsonl --target " + target), 2);
    const std::vector<std::string> lines = lines_in(out());
    ASSERT_EQ(lines.size(), 5U) << out();
    for (const int good : {0, 2, 4}) EXPECT_EQ(lines[good], kGoodAnswer);
    EXPECT_TRUE(contains(lines[1], R"({"error":"c.jsonl:2:9: malformed JSON)"));
    EXPECT_TRUE(contains(lines[3], R"({"error":"c.jsonl:4: unknown opset 'onxx')"));
    EXPECT_EQ(lines_in(err()).size(), 2U) << err();
  }
}

TEST_F(Input, EvalRefusesABrokenLineBeforeItsInputEnds) {
  EXPECT_EQ(shell("mkfifo answers; { echo '{not json'; timeout 60 head -n 1 answers > got; } | "
                  "poolcheck eval > answers"),
            2);
  EXPECT_TRUE(contains(folder().read("got"), "malformed JSON"));
}

TEST_F(Input, TheOtherCasesOfAFileStillRun) {
  folder().write("mes cas/тест 一.jsonl", kMixedLines);
  EXPECT_EQ(run("replay mes* --target optimized --out 'résultat 一'"), 2);
  EXPECT_TRUE(contains(err(), "mes cas/тест 一.jsonl:4: unknown opset"));
  const nlohmann::json result = results("résultat 一");
  EXPECT_EQ(result.at("summary").at("passed"), 3);
  EXPECT_EQ(result.at("verdict"), "failed");
  EXPECT_TRUE(contains(result.at("notes").dump(), "jsonl:2:9: malformed JSON"));

  EXPECT_EQ(run("translate mes*/* --to tract --quiet"), 2);
  EXPECT_EQ(lines_in(out()).size(), 3U);
  EXPECT_EQ(run("translate mes*/* --to tract --json"), 2);
  EXPECT_EQ(lines_in(out()).size(), 5U);
  EXPECT_EQ(run("explain mes*/* --target reference"), 2);
  EXPECT_TRUE(contains(out(), "jsonl:5"));
}

TEST_F(Input, AReplyNamesNoFile) {
  using namespace std::string_literals;
  folder().write("c.json", kGoodLine);
  folder().write("y.npy",
                 "\x93NUMPY\1\0\x37\0{'descr':'|u1','fortran_order':False,'shape':(1,1,1,)}\n\2"s);
  folder().write("named.json", R"({"opset":"tract","op":"GlobalMaxPool",)"
                               R"("input":{"dtype":"f32","data":"y.npy"}})");
  EXPECT_EQ(run("eval named.json"), 0) << err();
  EXPECT_EQ(out(), kGoodAnswer + "\n");
  folder().write("kernel", R"(while read -r line; do
    echo '{"output": {"shape": [1, 1, 1], "data": "y.npy"}}'; done)");
  EXPECT_EQ(run("eval c.json --target 'exec:sh kernel'"), 1);
  EXPECT_TRUE(contains(out(), "data must be an array"));
}

// The files are released: they never change.
TEST_F(Input, TheGoldenCorpusStillFindsItsFaults) {
  std::filesystem::copy(POOLCHECK_GOLDEN_CORPUS, folder().path() / "corpus");
  const std::string fuzz = "fuzz --cases 0 --corpus corpus --target 'exec:sh kernel' --jobs 1";
  give_kernel("index-per-plane");
  EXPECT_EQ(run(fuzz), 1) << err();
  EXPECT_EQ(results().at("summary").at("failed"), 2);
  EXPECT_EQ(results().at("findings").at(0).at("cause"), "indices-per-plane");

  folder().write("corpus/newer.json", R"({"format": 2, "cases": []})");
  EXPECT_EQ(run(fuzz), 2);
  EXPECT_TRUE(contains(err(), "corpus/newer.json:1: case format 2 is unknown"));
}

}  // namespace
}  // namespace poolcheck
