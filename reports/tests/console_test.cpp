#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/reports/explanation.hpp"
#include "poolcheck/reports/progress.hpp"
#include "poolcheck/reports/terminal.hpp"
#include "poolcheck/reports/tests/samples.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

using namespace std::chrono_literals;

constexpr const char* kSummary =
#include "summary.txt.inc"
    ;

TEST(Text, SpellsOutEveryMalformedSequence) {
  EXPECT_EQ(reports::visible_line("a\xe2\x82\xac\xf0\x9f\x98\x80"), "a€😀");
  EXPECT_EQ(reports::visible_line("\xc0\xaf"), R"(\xc0\xaf)");                  // Overlong.
  EXPECT_EQ(reports::visible_line("\xed\xa0\x80"), R"(\xed\xa0\x80)");          // A surrogate.
  EXPECT_EQ(reports::visible_line("\xf4\x90\x80\x80"), R"(\xf4\x90\x80\x80)");  // Too high.
  EXPECT_EQ(reports::visible_line("\xe2\x82<\xe2"), R"(\xe2\x82<\xe2)");        // Cut short.
  EXPECT_EQ(reports::visible_line(std::string("\0\n", 2)), R"(\x00\x0a)");
  EXPECT_EQ(reports::visible_text("a\n\tb"), "a\n\tb");
}

TEST(Text, CutsBetweenCharacters) {
  EXPECT_EQ(reports::cut("a€b", 3), "a...");
  EXPECT_EQ(reports::cut("a€b", 5), "a€b");
}

TEST(Text, AbridgesANameInItsMiddle) {
  EXPECT_EQ(reports::abridged("plugin:./build/old/libpool.so", 29),
            "plugin:./build/old/libpool.so");
  EXPECT_EQ(reports::abridged("plugin:./build/old/libpool.so", 24), "plugin.../old/libpool.so");
  EXPECT_EQ(reports::abridged("€€€€€€€€", 16), "€...€€€");
}

TEST(Terminal, MatchesTheGoldenFile) {
  EXPECT_EQ(terminal_summary(failing_result(), "/out", false), kSummary);
}

TEST(Terminal, ColourAddsNothingButColour) {
  std::string text = terminal_summary(failing_result(), "/out", true);
  EXPECT_TRUE(text.starts_with("\x1b[31mFAILED"));
  for (auto at = text.find('\x1b'); at != std::string::npos; at = text.find('\x1b')) {
    text.erase(at, text.find('m', at) - at + 1);
  }
  EXPECT_EQ(text, kSummary);
}

TEST(Terminal, StartsWithTheVerdictAndGivesAnAbsolutePath) {
  const std::string text = terminal_summary(passing_result(), "./out", false);
  EXPECT_TRUE(text.starts_with("PASSED: no new findings\n"));
  EXPECT_TRUE(contains(text, (std::filesystem::current_path() / "out/report.html\n").string()));
  EXPECT_TRUE(terminal_summary({}, "out", false).starts_with("FAILED: nothing was judged\n"));
}

TEST(Terminal, StaysShortHoweverMuchFailed) {
  Result result = failing_result();
  result.findings.resize(1);
  result.findings[0].shrunk.input = Tensor(ElementType::f32, {1, 1, 5000});
  result.findings.resize(500, result.findings[0]);
  result.notes.resize(100, "A note.");
  const std::string text = terminal_summary(result, "/out", false);
  EXPECT_LE(std::ranges::count(text, '\n'), 40);
  EXPECT_LT(text.size(), 2500U);
  EXPECT_TRUE(contains(text, "and 497 more new findings"));
  EXPECT_TRUE(contains(text, "and 95 more notes"));

  for (Finding& finding : result.findings) finding.message = finding.explanation.assign(290, 'x');
  const std::string wordy = terminal_summary(result, "/out", false);
  EXPECT_TRUE(contains(wordy, "and 498 more new findings")) << "its lines wrap, so fewer fit";
}

std::string last_line(const Result& result, const std::string& out = "out") {
  const std::string text = terminal_summary(result, out, false);
  return text.substr(text.rfind("\n  ") + 3);
}

TEST(Terminal, EndsWithTheNextCommand) {
  Result result = failing_result();
  EXPECT_EQ(last_line(result, "-a b"),
            "poolcheck replay './-a b/reproducers/a1b2c3/case.json' --target optimized --strict "
            "--out poolcheck-out/finding\n");
  result.run.suite = "replay";
  EXPECT_EQ(last_line(result),
            "poolcheck explain out/reproducers/a1b2c3/case.json --target optimized --strict\n");

  result = passing_result();
  result.run.command = {"bin/poolcheck", "check", "--target", "exec:a b", "--cases", "9", "--op=X"};
  EXPECT_EQ(last_line(result),
            "bin/poolcheck fuzz --time 10m --target 'exec:a b' '--op=X' --strict\n");
  result.run.is_incomplete = true;
  EXPECT_EQ(last_line(result), "bin/poolcheck check --target 'exec:a b' --cases 9 '--op=X'\n");
  EXPECT_EQ(last_line({}), "poolcheck list targets\n");
}

TEST(Terminal, HostileTextStaysText) {
  const std::string text = terminal_summary(hostile_result(), "/" + kHostile, false);
  EXPECT_TRUE(is_clean_text(text));
  EXPECT_NE(text.find("Note: " + kHostileShown + "\n"), std::string::npos);
}

TEST(Terminal, NamesWhatWasLeftOutWhatWasReachedAndAStaleEntry) {
  const std::string text = terminal_summary(shard_result(), "/out", false);
  EXPECT_TRUE(contains(text, "optimized declares less than was selected: It has no f16.\n"));
  EXPECT_TRUE(contains(text, "Reached, over 1 operator version: "));
  EXPECT_TRUE(
      contains(text, "no longer fires, in 40 cases that it describes: known.json: entries[1]"));
  EXPECT_FALSE(contains(text, "entries[0]"));
}

TEST(Terminal, HostileTextStaysTextInChangesAndExplanations) {
  const Result result = hostile_result();
  const std::string changes =
      changes_text({.added = {result.findings.data()}, .renamed = {{kHostile, kHostile}}});
  EXPECT_TRUE(is_clean_text(changes));
  EXPECT_TRUE(contains(changes, "cause: " + kHostileShown));

  StoredCase stored{failing_result().findings[0].shrunk, kHostile};
  stored.value.name = kHostile;
  const std::string explanation =
      explanation_text(stored, Accumulation{},
                       {{{kHostile, {kHostile}, Unsupported{kHostile}, {.supported = false}},
                         {kHostile, {kHostile}, result.findings[0].expected}},
                        result});
  EXPECT_TRUE(is_clean_text(explanation));
  EXPECT_TRUE(contains(explanation, "unsupported: " + kHostileShown));
}

TEST(Progress, CountsDownARunWithATime) {
  std::ostringstream screen;
  std::ostringstream log;
  Progress::Time now;
  Progress bar(screen, true, [&] { return now; });
  Progress lines(log, false, [&] { return now; });
  bar.count_down(100s);
  lines.count_down(100s);
  for (const int done : {600, 1200, 1800}) {
    now += 6s;
    bar.update(done, done, 2);
    lines.update(done, done, 2);
  }
  EXPECT_TRUE(contains(screen.str(), "1,800 cases  2 to diagnose  100/s  1 min 22 s left"));
  EXPECT_EQ(log.str(), "12 s: 1,200 cases, 2 to diagnose\n");
}

TEST(Progress, PrintsAPlainLineForEachTenthReached) {
  std::ostringstream log;
  Progress progress(log, false);
  for (const int done : {0, 199, 200, 201, 1100, 2000, 2000})
    progress.update(done, 2000, done / 999);
  progress.finish();
  EXPECT_EQ(log.str(),
            "10%: 200 of 2,000 cases, 0 to diagnose\n"
            "50%: 1,100 of 2,000 cases, 1 to diagnose\n"
            "100%: 2,000 of 2,000 cases, 2 to diagnose\n");
}

TEST(Progress, RedrawsOneThrottledBarAndErasesIt) {
  std::ostringstream screen;
  Progress::Time now;
  Progress progress(screen, true, [&] { return now; });
  now += 2s;
  progress.update(5000, 20000, 3);
  const std::string bar =
      "\r\x1b[K\x1b[?7l[#####...............] 5,000/20,000  3 to diagnose  2,500/s  6.0 s "
      "left\x1b[?7h";
  EXPECT_EQ(screen.str(), bar);
  now += 50ms;
  progress.update(5100, 20000, 3);
  EXPECT_EQ(screen.str(), bar);
  now += 50ms;
  progress.update(5200, 20000, 3);
  EXPECT_NE(screen.str().find("5,200/"), std::string::npos);
  screen.str("");
  progress.finish();
  progress.finish();
  EXPECT_EQ(screen.str(), "\r\x1b[K");
}

TEST(Progress, CopesWithNoTotalAndNoTime) {
  std::ostringstream screen;
  Progress(screen, false).update(7, 0, 0);
  Progress(screen, true, [] { return Progress::Time(); }).update(7, 0, 0);
  EXPECT_EQ(screen.str(), "\r\x1b[K\x1b[?7l7 cases\x1b[?7h");
}

}  // namespace
}  // namespace poolcheck
