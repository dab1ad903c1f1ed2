#include "poolcheck/reports/reproducers/reproducers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/lean_json.hpp"
#include "poolcheck/reports/reproducers/writers.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kLongestId = 64;

/// An id comes from a file when results are rendered again, so it may be anything.
std::string plain_id(const std::string& id) {
  std::string plain = id.empty() ? "_" : id.substr(0, kLongestId);
  std::ranges::replace_if(plain, [](char letter) { return !is_alphanumeric(letter); }, '_');
  return plain;
}

std::string case_file_text(const Case& question) {
  std::string text;
  append_json(text, lean_json(question));
  return (is_long(question.input) ? text : visible_json(text)) + '\n';
}

std::string replay_script(const RunInfo& run, const Exhibit& exhibit) {
  return fmt::format(R"(#!/bin/sh
# Replays {0}. Run it from the folder in which poolcheck ran, or name poolcheck in $POOLCHECK.
program={1}
exec "${{POOLCHECK:-$program}}" replay "$(dirname -- "$0")/{0}" {2} "$@"
)",
                     kCaseFile, shell_command({program_of(run)}), exhibit.replay_options);
}

}  // namespace

std::vector<Reproducer> reproducers_of(const Result& result, const Finding& finding,
                                       LongFiles long_files) {
  const Exhibit exhibit(result, finding);
  const Tensor& input = finding.shrunk.input;
  const bool has_content = long_files == LongFiles::filled || !is_long(input);
  std::vector<Reproducer> files{
      {"Case file", std::string(kCaseFile), has_content ? case_file_text(finding.shrunk) : "",
       !is_long(input)},
      {"Replay command", "replay.sh", replay_script(result.run, exhibit)}};

  const std::optional<RightAnswers> right = right_answers(exhibit);
  std::string script;
  if (right && has_script(exhibit)) {
    script = python_script(exhibit, *right);
    files.push_back({"Python script", std::string(kScriptFile), script});
  }
  if (right)
    files.push_back({"GoogleTest case", std::string(kGtestFile), gtest_case(exhibit, *right)});
  files.push_back({"Bug report", std::string(kBugReportFile), bug_report(exhibit, script)});
  if (right && input_form(input) == InputForm::file) {
    files.push_back({"Input of the script and the test", std::string(kInputFile),
                     has_content ? bytes_of(input) : "", false});
  }
  if (right) std::ranges::move(model_files(exhibit, long_files), std::back_inserter(files));
  return files;
}

std::string reproducer_folder(const Result& result, const Finding& finding) {
  const std::string id = plain_id(finding.id);
  // Only an id that was changed can be the same as another that differs from it.
  const bool may_be_changed = id.find('_') != std::string::npos || id.size() == kLongestId;
  int number = 1;
  for (const Finding& other : result.findings) {
    if (&other == &finding || (other.id == finding.id && other.target == finding.target)) break;
    if (may_be_changed ? plain_id(other.id) == id : other.id == id) ++number;
  }
  return std::string(kReproducersFolder) + "/" + id +
         (number > 1 ? "-" + std::to_string(number) : "");
}

}  // namespace poolcheck::reports
