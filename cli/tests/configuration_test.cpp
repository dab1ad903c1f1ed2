#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/cli/tests/program.hpp"

namespace poolcheck {
namespace {

class ConfigurationFile : public Program {
 protected:
  ConfigurationFile() {
    folder().write("case.json", R"({"opset": "onnx:22", "op": "GlobalMaxPool",
        "input": {"dtype": "f32", "shape": [1, 1, 2], "data": [1, 2]}})");
    folder().write("known.json", R"({"format": 1, "entries": []})");
  }

  void configure(const std::string& text) const { folder().write("poolcheck.ini", text); }

  /// What the file adds to a replay with `options`.
  std::string added_to(const std::string& options = "") const {
    EXPECT_EQ(run("replay case.json " + options), 0) << err();
    const std::string line = err().substr(0, err().find('\n'));
    const std::string start = "poolcheck: options from poolcheck.ini: ";
    return line.starts_with(start) ? line.substr(start.size()) : "no file";
  }

  std::string refusal_of(const std::string& text) const {
    configure(text);
    EXPECT_EQ(run("check"), 2) << text;
    return err();
  }

  bool has_file(const std::string& name) const {
    return std::filesystem::exists(folder().path() / name);
  }
};

TEST_F(ConfigurationFile, GivesARunItsOptionsAndTheRunSaysSo) {
  configure("target = reference\ndtype = f32, f16\nout = here\n[check]\ncases = 30\nseed = 7\n");
  ASSERT_EQ(run("check"), 0) << err();
  const auto result = results("here");
  EXPECT_EQ(result["summary"]["passed"], 30);
  EXPECT_EQ(result["run"]["seed"], "7");
  EXPECT_EQ(result["run"]["command"],
            nlohmann::json({built_program(), "check", "--target", "reference", "--dtype", "f32",
                            "--dtype", "f16", "--cases", "30", "--seed", "7", "--out", "here",
                            "--no-config"}));
  EXPECT_TRUE(contains(out(), "Options were read from poolcheck.ini."));
  EXPECT_TRUE(contains(folder().read("here/report.html"), "Options were read from poolcheck.ini."));
}

TEST_F(ConfigurationFile, TheCommandLineGoesBeforeASectionAndASectionBeforeTheTop) {
  configure(
      "target = optimized\ntimeout = 5\nstrict\nmemory = 900\n"
      "[check]\nmemory = 1\n[fuzz, replay]\ntarget = reference\nstrict = no\ntimeout = 6\n");
  EXPECT_EQ(added_to(), "--target reference --timeout 6 --memory 900");
  EXPECT_EQ(added_to("--target optimized --timeout=7"), "--memory 900");
  EXPECT_EQ(results()["targets"].size(), 1U);
  EXPECT_EQ(added_to("--unset memory --unset=timeout"), "--target reference");
  EXPECT_EQ(added_to("--no-config --target reference"), "no file");
  EXPECT_EQ(run("replay case.json --unset strikt"), 2);
  EXPECT_TRUE(contains(err(), "--unset: unknown option 'strikt'; did you mean 'strict'?"));
}

TEST_F(ConfigurationFile, ABaselineAndNoBaselineOverrideEachOther) {
  configure("target = reference\nbaseline = known.json\n");
  EXPECT_EQ(added_to("--no-baseline"), "--target reference");
  configure("target = reference\nno-baseline = true\n");
  EXPECT_EQ(added_to("--baseline known.json"), "--target reference");
  configure("target = reference\nbaseline = known.json\n[replay]\nno-baseline = true\n");
  EXPECT_EQ(added_to(), "--target reference --no-baseline");
  configure("target = reference\nbaseline = known.json\n[replay]\nno-baseline = false\n");
  EXPECT_EQ(added_to(), "--target reference --baseline known.json");
}

TEST_F(ConfigurationFile, ReadsTheSameAsPeopleWriteIt) {
  for (const std::string text :
       {"target=reference\nnarrow-sums=true\n[replay]\nout=a#b é",
        "\xEF\xBB\xBF# ours\r\n\r\ntarget = reference\r\nnarrow-sums\r\nout = a#b é\r\n",
        "\u00A0target\u00A0= reference\u00A0\nnarrow-sums\nout =\u00A0a#b é\n",
        "# ours\rtarget = reference\rnarrow-sums = 1\rout = a#b é\r",
        "; ours\n\tTarget\t=\treference # fast\n--narrow-sums # f16\nout = a#b é ; there\n",
        "[ Replay ] # x\ntarget = 'reference'\nNARROW_SUMS = Yes\nout = \"a#b é\" ; y\n"}) {
    configure(text);
    EXPECT_EQ(added_to(), "--target reference --narrow-sums --out 'a#b é'") << text;
  }
  configure("target = reference\nout = --odd\n");
  EXPECT_EQ(added_to("-- case.json"), "--target reference '--out=--odd'");
  EXPECT_TRUE(has_file("--odd/results.json"));
}

TEST_F(ConfigurationFile, RefusesWhatIsWrongWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> wrong{
      {"\r\nstrikt = true", "2: unknown key 'strikt'; did you mean 'strict'?"},
      {"[fuzz]\ntmie = 1m", "2: unknown [fuzz] key 'tmie'; did you mean 'time'?"},
      {"[check]\ntime = 1m", "2: unknown [check] key 'time'"},
      {"\n[chek]", "2: unknown section 'chek'; did you mean 'check'?"},
      {"[eval]", "1: eval reads no configuration file"},
      {"[check", "1: expected a heading such as [check], not '[check'"},
      {"[]", "1: expected a heading"},
      {"[check] cases = 1", "1: expected a heading"},
      {"jobs: 2", "1: expected KEY = VALUE, not 'jobs: 2'"},
      {"= 2", "1: expected KEY = VALUE"},
      {"target =", "1: target needs a value: target = NAME"},
      {"dtype = ,", "1: dtype needs a value"},
      {"strict = maybe", "1: strict is true or false, not 'maybe'"},
      {"jobs = 1\njobs = 2", "2: jobs is already set at poolcheck.ini:1"},
      {"cases = 10", "1: cases means something else to each command"},
      {"update-baseline", "1: --update-baseline is only for the command line"},
      {"out = 'a", "1: the value has no closing quote"},
      {"out = 'a' b", "1: 'b' follows the value's closing quote"},
      {"target = exec:cd a ; ./b", "1: this ';' could start a comment"},
      {std::string("\xFF\xFE#\0\n\0", 6), "1: there is a zero byte, as in UTF-16"},
      {"[check]\n\ncases = many", "3: --cases takes a whole number"},
      {"dtype = f32\ndtype = f33\ndtype = f16", "2: --dtype: unknown dtype 'f33'"},
      {"target = reference\ntarget = optimised", "2: unknown target 'optimised'"},
      {"\nbaseline = absent.json", "2: cannot read 'absent.json'"}};
  for (const auto& [text, message] : wrong)
    EXPECT_TRUE(contains(refusal_of(text), "poolcheck: poolcheck.ini:" + message));
  EXPECT_TRUE(contains(refusal_of(std::string(70'000, '#')), "larger than"));
  EXPECT_EQ(run("check --config absent.ini"), 2);
  EXPECT_TRUE(contains(err(), "cannot read 'absent.ini'"));
  EXPECT_EQ(run("check --config poolcheck.ini --no-config"), 2);
  EXPECT_TRUE(contains(err(), "exclude each other"));
  EXPECT_EQ(shell("rm poolcheck.ini; mkfifo poolcheck.ini; poolcheck check"), 2);
  EXPECT_TRUE(contains(err(), "'poolcheck.ini' is not a file"));
}

TEST_F(ConfigurationFile, DoesNotReachHelpOrTheCommandsThatScriptsCall) {
  configure("nonsense\n");
  EXPECT_EQ(run("check --help"), 0);
  EXPECT_EQ(run("eval case.json"), 0);
  EXPECT_EQ(err(), "");
}

TEST_F(ConfigurationFile, OneThatWasOnlyFoundRunsNoCode) {
  for (const std::string target :
       {"plugin:./a.so", "python:a.py:f", "onnxruntime:.", "tract:./python", "EXEC:touch ran"}) {
    EXPECT_TRUE(contains(refusal_of("target = " + target),
                         "poolcheck.ini:1: target '" + target + "' would run code"));
  }
  EXPECT_EQ(shell("POOLCHECK_TRUSTED=.:/ \"$POOLCHECK\" replay case.json"), 2);
  EXPECT_EQ(added_to("--target reference"), "none");
  EXPECT_FALSE(has_file("ran"));

  give_kernel("");
  configure("target = exec:sh kernel\n");
  EXPECT_EQ(added_to("--config poolcheck.ini"), "--target 'exec:sh kernel'");
  EXPECT_EQ(shell("POOLCHECK_TRUSTED=/absent:$PWD \"$POOLCHECK\" replay case.json"), 0) << err();
}

TEST_F(ConfigurationFile, OneThatWasOnlyFoundNamesNoPathOutsideItsFolder) {
  ASSERT_EQ(shell("mkdir in; ln -s .. in/up; ln -s ../outside in/dangling"), 0);
  for (const std::string& path :
       std::vector<std::string>{"../outside", "../inner", "up/outside", "dangling",
                                "absent/../up/outside", (folder().path() / "outside").string()}) {
    folder().write("in/poolcheck.ini", "target = reference\nout = " + path);
    EXPECT_EQ(shell("cd in; poolcheck replay ../case.json"), 2) << path;
    EXPECT_TRUE(contains(err(), "would lead out of the working directory"));
  }
  EXPECT_FALSE(has_file("outside"));
  EXPECT_EQ(shell("cd in; poolcheck replay ../case.json --config poolcheck.ini"), 0) << err();
  EXPECT_TRUE(has_file("outside/results.json"));
}

TEST_F(ConfigurationFile, PathsAreFromTheFileAndABaselineFitsFromAnywhere) {
  give_kernel("index-per-plane");
  ASSERT_EQ(shell("mkdir 'команда a'; mv kernel 'команда a'"), 0);
  folder().write("команда a/team.ini",
                 "target = exec:sh kernel\nopset = onnx:22\nop = MaxPool\njobs = 1\n"
                 "baseline = ours.json\nout = results\n[check]\ncases = 200\n");
  ASSERT_EQ(shell("cd 'команда a'; poolcheck check --config team.ini --update-baseline"), 0)
      << err();
  ASSERT_EQ(shell("rm -r 'команда a/results'; poolcheck check --config 'команда a/team.ini'"), 0)
      << err();
  EXPECT_GT(results("команда a/results")["summary"]["accepted"], 0);
}

TEST_F(ConfigurationFile, TheCommandsOfAReportRepeatTheRunWhateverTheFileSaysLater) {
  give_kernel("index-per-plane");
  ASSERT_EQ(shell("mkdir team; mv kernel team"), 0);
  folder().write("team/a.ini",
                 "target = exec:sh kernel\nopset = onnx:22\nop = MaxPool\njobs = 1\nstrict\n"
                 "[check]\ncases = 200\nseed = 5\n");
  ASSERT_EQ(run("check --config=team/a.ini"), 1) << err();
  const auto first = results();
  const std::string id = first["findings"][0]["id"];
  folder().write("team/a.ini", "nonsense");
  configure("nonsense");

  EXPECT_EQ(shell("sh poolcheck-out/reproducers/" + id + "/replay.sh"), 1) << err();
  EXPECT_EQ(results("poolcheck-out/finding")["findings"][0]["id"], id);
  std::string again;
  for (const std::string word : first["run"]["command"]) again += "'" + word + "' ";
  EXPECT_EQ(shell(again), 1) << err();
  EXPECT_EQ(results()["findings"], first["findings"]);
  EXPECT_EQ(results()["summary"], first["summary"]);
}

TEST_F(ConfigurationFile, ShardsMergeAndAFuzzingRunResumes) {
  configure("target = reference\njobs = 1\n[check, fuzz]\ncases = 40\n");
  ASSERT_EQ(shell("poolcheck check --shard 0/2 --out a && poolcheck check --shard 1/2 --out b && "
                  "poolcheck report a b"),
            0)
      << err();
  EXPECT_EQ(results()["summary"]["cases"], 40);
  EXPECT_EQ(shell("poolcheck fuzz --out c && poolcheck fuzz --out c --resume"), 0) << err();
  EXPECT_EQ(results("c")["summary"]["cases"], 80);
}

}  // namespace
}  // namespace poolcheck
