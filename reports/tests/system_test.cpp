#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/html.hpp"
#include "poolcheck/reports/junit.hpp"
#include "poolcheck/reports/report_files.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/reports/summary.hpp"
#include "poolcheck/reports/tests/samples.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

class InFolder : public testing::Test {
 protected:
  std::string read(const char* file) const { return folder.read(file); }
  std::ptrdiff_t entries() const { return std::distance(fs::directory_iterator(dir), {}); }

  /// Runs `command` in sh, where `poolcheck` only records its arguments and its input.
  int run(const std::string& command) const {
    std::ofstream(dir / "script") << R"(poolcheck() { printf '%s\n' "$@" > words; cat > input; })"
                                  << '\n'
                                  << command;
    const std::string call = reports::shell_command({"cd", dir.string()}) + " && sh ./script";
    return std::system(call.c_str());  // NOLINT(bugprone-command-processor): sh is the judge.
  }

  ScratchFolder folder;
  fs::path dir = folder.path();
};

using Commands = InFolder;
using ReportFiles = InFolder;

TEST_F(Commands, TheShellGetsEveryWordBackUnchanged) {
  const std::string command =
      reports::shell_command({"poolcheck", kHostile, "", "a\tb\n", "*", "~", "#"});
  EXPECT_TRUE(is_clean_text(command));
  ASSERT_EQ(run(command + " < /dev/null"), 0);
  EXPECT_EQ(read("words"), kHostile + "\n\na\tb\n\n*\n~\n#\n");
}

TEST_F(Commands, ReplayPipesTheCaseInAndJudgesTheSameWay) {
  Result result = failing_result();
  Finding& finding = result.findings[0];
  finding.target = "exec:./my kernel";
  finding.shrunk.name = "it's \\n 100% $HOME \x7f\xc2\x9b\n";
  ASSERT_EQ(run(reports::replay_command(result.run, finding)), 0);
  EXPECT_EQ(read("words"),
            "replay\n-\n--target\nexec:./my kernel\n--strict\n--out\npoolcheck-out/finding\n");
  EXPECT_TRUE(parse_case(read("input")) == finding.shrunk);

  finding.target = kStoredAnswers;
  finding.accepted_count = finding.count;
  ASSERT_EQ(run(reports::replay_command(result.run, finding)), 0);
  EXPECT_EQ(
      read("words"),
      "replay\n-\n--target\nreference\n--strict\n--no-baseline\n--out\npoolcheck-out/finding\n");
}

TEST_F(Commands, ReplayTakesALongCaseFromTheResults) {
  if (run("command -v python3 > /dev/null") != 0) GTEST_SKIP() << "python3 is not installed";
  Result result = failing_result();
  Finding& finding = result.findings[1];
  finding.shrunk.input = Tensor(ElementType::i64, {1, 10000});
  finding.shrunk.input.set(1, traits(ElementType::i64).highest);
  write_reports(result, dir);
  const std::string command = reports::replay_command(result.run, finding);
  EXPECT_LT(command.size(), 400U);
  ASSERT_EQ(run(command), 0);
  EXPECT_TRUE(parse_case(read("input")) == finding.shrunk);
}

TEST_F(ReportFiles, PreparingCreatesAnEmptyFolder) {
  prepare_report_dir(dir / "a" / "b");
  EXPECT_TRUE(fs::is_empty(dir / "a" / "b"));
}

TEST_F(ReportFiles, PreparingNamesWhatIsInTheWay) {
  std::ofstream(dir / "file") << "mine";
  EXPECT_EQ(input_error_of([&] { prepare_report_dir(dir / "file" / "out"); }),
            "cannot create the folder '" + dir.string() + "/file/out': Not a directory");
  fs::create_directory(dir / "junit.xml");
  EXPECT_EQ(input_error_of([&] { prepare_report_dir(dir); }),
            "cannot write '" + dir.string() + "/junit.xml': Is a directory");
}

TEST_F(ReportFiles, LeavesAnotherProgramsFileOfTheSameName) {
  for (const char* file :
       {"results.json", "report.html", "junit.xml", "summary.md", "reproducers"}) {
    folder.write(file, "<?xml?><testsuites name=\"pytest\"/><title>poolcheck</title>");
    const std::string refusal = "poolcheck did not write '" + (dir / file).string();
    EXPECT_TRUE(contains(input_error_of([&] { prepare_report_dir(dir); }), refusal));
    EXPECT_TRUE(contains(input_error_of([&] { write_reports(failing_result(), dir); }), refusal));
    EXPECT_TRUE(contains(read(file), "pytest"));
    EXPECT_EQ(entries(), 1);
    fs::remove(dir / file);
  }
  fs::create_symlink(dir / "nowhere", dir / "report.html");
  EXPECT_TRUE(contains(input_error_of([&] { prepare_report_dir(dir); }), "did not write"));
}

TEST_F(ReportFiles, ReplacesItsOwnFilesAndNothingElse) {
  std::ofstream(dir / "mine") << "mine";
  write_reports(hostile_result(), dir);
  write_reports(failing_result(), dir);
  write_reports(passing_result(), dir);
  EXPECT_EQ(read("results.json"), results_json(passing_result()));
  EXPECT_EQ(read("report.html"), html_report(passing_result()));
  EXPECT_EQ(read("junit.xml"), junit_xml(passing_result()));
  EXPECT_EQ(read("summary.md"), markdown_summary(passing_result()));
  EXPECT_EQ(read("mine"), "mine");
  EXPECT_EQ(entries(), 6);
}

TEST_F(ReportFiles, RunningOutOfRoomKeepsAllTheOldReports) {
  write_reports(passing_result(), dir);
  rlimit original{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &original), 0);
  // Room for results.json, but not for the page after it.
  const rlimit tight{results_json(failing_result()).size(), original.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
  const std::string error = input_error_of([&] { write_reports(failing_result(), dir); });
  setrlimit(RLIMIT_FSIZE, &original);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(error, "cannot write '" + dir.string() + "/report.html': File too large");
  EXPECT_EQ(read("results.json"), results_json(passing_result()));
  EXPECT_EQ(read("report.html"), html_report(passing_result()));
  EXPECT_EQ(entries(), 5);
}

}  // namespace
}  // namespace poolcheck
