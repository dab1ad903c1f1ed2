#include "poolcheck/reports/report_files.hpp"

#include <array>
#include <deque>
#include <nlohmann/json.hpp>
#include <system_error>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/draft.hpp"
#include "poolcheck/reports/html.hpp"
#include "poolcheck/reports/junit.hpp"
#include "poolcheck/reports/lean_json.hpp"
#include "poolcheck/reports/reproducers/folder.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/reports/summary.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

struct ReportFile {
  std::string_view name;
  std::string (*render)(const Result&);
  /// What the start of the file holds in every release, so that it is told from a user's own.
  std::array<std::string_view, 2> marks;
};

constexpr std::size_t kMarkedBytes = 1 << 16;
const std::array<ReportFile, 4> kReportFiles{
    {{kResultsFile,
      [](const Result& result) { return results_json(result); },
      {"\"format\"", "\"not_run\""}},
     {kHtmlFile,
      [](const Result& result) { return html_report(result); },
      {"<title>", "· poolcheck "}},
     {kJunitFile, junit_xml, {"<?xml", "<testsuites name=\"poolcheck "}},
     {kSummaryFile, markdown_summary, {kSummaryMark, kSummaryMark}}}};

void check_replaceable(const fs::path& path, const ReportFile& report) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (fs::is_directory(status))
    reports::fail_to("write", path, std::make_error_code(std::errc::is_a_directory));
  // An empty file holds nothing to lose.
  if (!fs::exists(status) || (fs::is_regular_file(status) && fs::is_empty(path, error))) return;
  const std::string start = reports::start_of(path, kMarkedBytes);
  for (const std::string_view mark : report.marks) {
    if (start.find(mark) == std::string::npos) reports::refuse_to_replace(path);
  }
}

void make_room(const fs::path& dir) {
  reports::make_folder(dir);
  for (const ReportFile& report : kReportFiles) check_replaceable(dir / report.name, report);
  const fs::path reproducers = dir / reports::kReproducersFolder;
  std::error_code error;
  if (fs::exists(fs::symlink_status(reproducers, error)) && !fs::is_directory(reproducers, error))
    reports::refuse_to_replace(reproducers);
}

}  // namespace

void prepare_report_dir(const fs::path& dir) {
  make_room(dir);
  reports::Draft(dir / kResultsFile).write("\n");
}

void write_reports(const Result& result, const fs::path& dir) {
  make_room(dir);
  std::deque<reports::Draft> drafts;
  for (const ReportFile& report : kReportFiles)
    drafts.emplace_back(dir / report.name).write(report.render(result));
  for (reports::Draft& draft : drafts) draft.publish();
  reports::write_reproducers(result, dir);
}

void write_file(const fs::path& path, std::string_view text) {
  std::error_code error;
  const fs::path destination = fs::weakly_canonical(fs::absolute(path), error);
  if (error) reports::fail_to("write", path, error);
  reports::make_folder(destination.parent_path());
  reports::Draft draft(destination);
  draft.write(text);
  draft.publish();
}

void add_to_corpus(const Result& result, const fs::path& dir) {
  for (const Finding& finding : result.findings) {
    const fs::path file = dir / (finding.id + ".json");
    std::error_code ignored;
    if (finding.target == kStoredAnswers || fs::exists(file, ignored)) continue;
    std::string text;
    Json stored{{"format", kCaseFormat}};
    stored.update(reports::lean_json(finding.shrunk));
    reports::append_json(text, stored);
    text += '\n';
    write_file(file, text);
  }
}

}  // namespace poolcheck
