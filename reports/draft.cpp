#include "poolcheck/reports/draft.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {

namespace fs = std::filesystem;

Draft::Draft(fs::path destination, Mode mode) : destination_(std::move(destination)) {
  const std::string stem =
      "." + destination_.filename().string() + "." + std::to_string(::getpid()) + ".";
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    path_ = destination_.parent_path() / (stem + std::to_string(attempt));
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                         mode == Mode::program ? 0777 : 0666);
    check(descriptor_ >= 0 || errno == EEXIST);
  }
}

Draft::~Draft() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!path_.empty()) ::unlink(path_.c_str());
}

void Draft::write(std::string_view text, Durability durability) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    check(written >= 0 || errno == EINTR);
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  // Some file systems report a full disk only now. Others cannot synchronise at all.
  check(durability == Durability::cached || ::fsync(descriptor_) == 0 || errno == EINVAL);
  check(::close(std::exchange(descriptor_, -1)) == 0);
}

void Draft::publish() {
  std::error_code error;
  fs::rename(path_, destination_, error);
  if (error) fail_to("replace", destination_, error);
  path_.clear();
}

void Draft::check(bool succeeded) const {
  if (succeeded) return;
  const std::error_code cause(errno, std::generic_category());
  fail_to("write", destination_, cause);
}

void make_folder(const fs::path& dir) {
  std::error_code error;
  fs::create_directories(dir, error);
  if (error) fail_to("create the folder", dir, error);
}

bool remove_empty_folder(const fs::path& dir) { return ::rmdir(dir.c_str()) == 0; }

std::string start_of(const fs::path& file, std::size_t bytes) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return "";
  std::ifstream stream(file, std::ios::binary);
  std::string text(bytes, '\0');
  stream.read(text.data(), static_cast<std::streamsize>(bytes));
  text.resize(static_cast<std::size_t>(stream.gcount()));
  return text;
}

void fail_to(const std::string& action, const fs::path& path, std::error_code cause) {
  throw InputError("cannot " + action + " '" + visible_line(path.string()) +
                   "': " + cause.message());
}

void refuse_to_replace(const fs::path& path) {
  throw InputError("poolcheck did not write '" + visible_line(path.string()) +
                   "', and will not replace it; move it, or choose another folder");
}

}  // namespace poolcheck::reports
