#include "poolcheck/reports/report_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reports/html.hpp"
#include "poolcheck/reports/junit.hpp"
#include "poolcheck/reports/lean_json.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& action, const fs::path& path, std::error_code cause) {
  throw InputError("cannot " + action + " '" + reports::visible_line(path.string()) +
                   "': " + cause.message());
}

/// A hidden file beside `destination`, which is removed again unless it is published.
class Draft {
 public:
  explicit Draft(fs::path destination) : destination_(std::move(destination)) {
    const std::string stem =
        "." + destination_.filename().string() + "." + std::to_string(::getpid()) + ".";
    for (int attempt = 0; descriptor_ < 0; ++attempt) {
      path_ = destination_.parent_path() / (stem + std::to_string(attempt));
      descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      check(descriptor_ >= 0 || errno == EEXIST);
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!path_.empty()) ::unlink(path_.c_str());
  }

  /// Sets the whole content.
  void write(std::string_view text) {
    while (!text.empty()) {
      const ssize_t written = ::write(descriptor_, text.data(), text.size());
      check(written >= 0 || errno == EINTR);
      if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
    }
    // Some file systems report a full disk only now. Others cannot synchronise at all.
    check(::fsync(descriptor_) == 0 || errno == EINVAL);
    check(::close(std::exchange(descriptor_, -1)) == 0);
  }

  void publish() {
    std::error_code error;
    fs::rename(path_, destination_, error);
    if (error) fail("replace", destination_, error);
    path_.clear();
  }

 private:
  void check(bool succeeded) const {
    if (succeeded) return;
    const std::error_code cause(errno, std::generic_category());
    fail("write", destination_, cause);
  }

  fs::path destination_;
  fs::path path_;
  int descriptor_ = -1;
};

void make_folder(const fs::path& dir) {
  std::error_code error;
  fs::create_directories(dir, error);
  if (error) fail("create the folder", dir, error);
}

void make_room(const fs::path& dir) {
  make_folder(dir);
  std::error_code error;
  for (const std::string_view file : {kResultsFile, kHtmlFile, kJunitFile}) {
    if (fs::is_directory(fs::symlink_status(dir / file, error))) {
      fail("write", dir / file, std::make_error_code(std::errc::is_a_directory));
    }
  }
}

}  // namespace

void prepare_report_dir(const fs::path& dir) {
  make_room(dir);
  Draft(dir / kResultsFile).write("\n");
}

void write_reports(const Result& result, const fs::path& dir) {
  make_room(dir);
  Draft results(dir / kResultsFile);
  Draft html(dir / kHtmlFile);
  Draft junit(dir / kJunitFile);
  results.write(results_json(result));
  html.write(html_report(result));
  junit.write(junit_xml(result));
  results.publish();
  html.publish();
  junit.publish();
}

void write_file(const fs::path& path, std::string_view text) {
  std::error_code error;
  const fs::path destination = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail("write", path, error);
  make_folder(destination.parent_path());
  Draft draft(destination);
  draft.write(text);
  draft.publish();
}

void add_to_corpus(const Result& result, const fs::path& dir) {
  for (const Finding& finding : result.findings) {
    const fs::path file = dir / (finding.id + ".json");
    std::error_code ignored;
    if (finding.target == kStoredAnswers || fs::exists(file, ignored)) continue;
    std::string text;
    reports::append_json(text, reports::lean_json(finding.shrunk));
    text += '\n';
    write_file(file, text);
  }
}

}  // namespace poolcheck
