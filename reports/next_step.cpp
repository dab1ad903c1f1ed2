#include "poolcheck/reports/next_step.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/report_files.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"

namespace poolcheck::reports {
namespace {

/// `words`, then the options of the run that choose the targets and the cases, and judge them.
std::string with_same_options(const RunInfo& run, std::vector<std::string> words) {
  constexpr std::array kSelecting{"--target", "--opset", "--op", "--dtype", "--baseline"};
  words.insert(words.begin(), program_of(run));
  for (auto word = run.command.begin(); word != run.command.end(); ++word) {
    const std::string option = word->substr(0, word->find('='));
    if (std::ranges::count(kSelecting, option) == 0) continue;
    words.push_back(*word);
    if (option == *word && word + 1 != run.command.end()) words.push_back(*++word);
  }
  words.insert(words.end(), run.judging_options.begin(), run.judging_options.end());
  return shell_command(words);
}

std::string as_operand(const std::filesystem::path& path) {
  return (path.string().starts_with('-') ? "./" : "") + path.string();
}

NextStep look_into(const Result& result, const Finding& finding,
                   const std::filesystem::path& out_dir) {
  const RunInfo& run = result.run;
  const std::string file = as_operand(out_dir / reproducer_folder(result, finding) / kCaseFile);
  if (run.suite == "replay") {
    return {"see the windows of the first finding",
            shell_command({program_of(run), "explain", file}) + " " + judging_words(run, finding)};
  }
  return {"replay the first finding",
          shell_command({program_of(run), "replay", file}) + " " + replay_options(run, finding)};
}

}  // namespace

NextStep next_step(const Result& result, const std::filesystem::path& out_dir) {
  const RunInfo& run = result.run;
  if (const Findings findings = new_findings(result); !findings.empty())
    return look_into(result, *findings.front(), out_dir);
  if (run.is_incomplete && !run.command.empty()) {
    std::vector<std::string> again = run.command;
    if (run.suite != "fuzz" || run.next_case == 0)
      return {"run it to the end", shell_command(again)};
    if (std::ranges::count(again, "--resume") == 0) again.emplace_back("--resume");
    return {"go on from here", shell_command(again)};
  }
  if (run.suite == "scan" || result.total().failed > 0)
    return {"open the report", shell_command({"xdg-open", as_operand(out_dir / kHtmlFile)})};
  if (!result.passed())
    return {"see which targets there are", shell_command({program_of(run), "list", "targets"})};
  if (run.suite == "replay") return {"run the gate", with_same_options(run, {"check"})};
  if (run.suite == "fuzz") return {"try every small geometry", with_same_options(run, {"sweep"})};
  return {"search for rarer faults", with_same_options(run, {"fuzz", "--time", "10m"})};
}

}  // namespace poolcheck::reports
