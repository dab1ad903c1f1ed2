#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>

#include "poolcheck/cli/tests/program.hpp"

namespace poolcheck {
namespace {

class TranslationCommands : public Program {
 protected:
  void give_cases() const {
    const std::string input =
        R"("input": {"dtype": "f32", "shape": [1, 1, 3], "data": [-1, -2, -3]})";
    const std::string start =
        R"({"name": "a\u001b[2J", "opset": "onnx:22", "op": "MaxPool", )" + input;
    folder().write("plain.json", start + R"(, "attributes": {"kernel_shape": [2]},
        "expected": {"output": {"shape": [1, 1, 2], "data": [-1, -2]}}})");
    folder().write("uneven.json",
                   start + R"(, "attributes": {"kernel_shape": [2], "pads": [1, 0]}})");
    folder().write("invalid.json", start + R"(, "attributes": {"\u001b[2J": "\u001b[2J"}})");
  }
};

TEST_F(TranslationCommands, TranslatePrintsCasesThatEvalAndReplayRead) {
  give_cases();
  ASSERT_EQ(shell("poolcheck translate plain.json --to torch | poolcheck eval"), 0);
  EXPECT_EQ(nlohmann::json::parse(out())["output"]["data"].dump(), "[-1,-2]");
  EXPECT_TRUE(contains(
      err(), "max_pool1d(kernel_size=[2], stride=[1])\n  This holds for every input size."));
  ASSERT_EQ(run("translate --to openvino --quiet < plain.json"), 0);
  EXPECT_EQ(err(), "");
  const auto translated = nlohmann::json::parse(out());
  EXPECT_EQ(translated["opset"], "openvino:16");
  EXPECT_EQ(translated["name"], "a\x1b[2J");
  EXPECT_TRUE(translated.contains("expected"));
  EXPECT_EQ(
      shell("poolcheck translate plain.json --to torch | poolcheck replay - --target reference"),
      0);
}

TEST_F(TranslationCommands, TranslateSaysWhyThereIsNoEquivalentAndGoesOn) {
  give_cases();
  EXPECT_EQ(
      shell("cat uneven.json invalid.json plain.json | poolcheck translate --to torch --quiet"), 1);
  EXPECT_EQ(nlohmann::json::parse(out())["op"], "max_pool1d");
  for (const char* part :
       {"has no uneven pads", "Smallest counterexample", "1. pad with -inf", "It is invalid"})
    EXPECT_TRUE(contains(err(), part));
  EXPECT_FALSE(contains(err(), "\x1b"));

  EXPECT_EQ(run("translate uneven.json --to torch --json"), 1);
  const auto found = nlohmann::json::parse(out());
  EXPECT_TRUE(found["equivalent"].is_null());
  EXPECT_EQ(found["recipe"]["steps"][0]["begin"].dump(), "[0,0,1]");
  EXPECT_EQ(found["recipe"]["steps"][1]["case"]["input"]["shape"].dump(), "[1,1,4]");
}

TEST_F(TranslationCommands, CompareGivesTextAndJsonWhoseExamplesReplay) {
  ASSERT_EQ(run("compare onnx tract"), 0);
  EXPECT_TRUE(contains(out(), "A difference in the divisor when a plane has several elements."));
  ASSERT_EQ(run("compare torch tract --json"), 0);
  const auto found = nlohmann::json::parse(out());
  std::string examples;
  for (const auto& difference : found["differences"])
    examples += difference["example"].dump() + "\n";
  folder().write("examples.json", examples);
  EXPECT_EQ(run("replay examples.json --target reference"), 0) << out() << err();
}

TEST_F(TranslationCommands, WrongCallsExitWithTheCause) {
  give_cases();
  const std::vector<std::pair<const char*, const char*>> calls{
      {"translate plain.json", "needs --to"},
      {"translate plain.json --to onxx", "did you mean 'onnx'"},
      {"translate plain.json --to onnx:99", "newest known"},
      {"translate absent.json --to torch", "absent.json"},
      {"translate --to torch", "holds no case"},
      {"compare torch", "needs OPSET OPSET"},
      {"compare torch torch:2", "no versions"},
      {"list causes --markdown", "rules and differences"}};
  for (const auto& [call, cause] : calls) {
    EXPECT_EQ(run(call), 2) << call;
    EXPECT_TRUE(contains(err(), cause));
  }
}

TEST_F(TranslationCommands, GeneratedPagesAreCurrent) {
  for (const std::string topic : {"rules", "differences"}) {
    std::string command = "poolcheck list " + topic;
    command.append(" --markdown | diff '" POOLCHECK_DOCS "/").append(topic).append(".md' -");
    EXPECT_EQ(shell(command), 0) << "Renew it with: build/bin/poolcheck list " << topic
                                 << " --markdown > docs/" << topic << ".md\n"
                                 << out() << err();
  }
}

}  // namespace
}  // namespace poolcheck
