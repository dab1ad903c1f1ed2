#include "poolcheck/formats/files.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/limits.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostNeighbours = 1000;

std::string suggestion_for(const fs::path& missing) {
  std::error_code error;
  if (const fs::path target = fs::read_symlink(missing, error); !error)
    return "; it is a link to " + in_quotes(target.string());
  std::vector<std::string> neighbours;
  for (fs::directory_iterator entry(missing.has_parent_path() ? missing.parent_path() : ".", error);
       !error && entry != fs::directory_iterator() && neighbours.size() < kMostNeighbours;
       entry.increment(error)) {
    neighbours.push_back(entry->path().filename().string());
  }
  const auto near = likely_misspelling_of(missing.filename().string(), neighbours);
  return near ? "; did you mean " + in_quotes((missing.parent_path() / *near).string()) + "?" : "";
}

}  // namespace

std::ifstream open_for_reading(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored))
    throw InputError("cannot read " + in_quotes(path.string()) + ": it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    const int cause = errno;
    throw InputError("cannot read " + in_quotes(path.string()) + ": " +
                     std::generic_category().message(cause) +
                     (cause == ENOENT ? suggestion_for(path) : ""));
  }
  return file;
}

std::ifstream open_for_reading(const fs::path& path, std::int64_t most_bytes) {
  std::error_code is_not_regular;
  const std::uintmax_t bytes = fs::file_size(path, is_not_regular);
  if (!is_not_regular && std::cmp_greater(bytes, most_bytes)) {
    throw InputError("cannot read " + in_quotes(path.string()) + ": its " + std::to_string(bytes) +
                     " bytes are past " + byte_limit_text(most_bytes));
  }
  return open_for_reading(path);
}

std::ifstream open_regular_file(const fs::path& path, std::int64_t most_bytes) {
  if (std::error_code ignored; fs::is_other(path, ignored))
    throw InputError("cannot read " + in_quotes(path.string()) + ": it is not a regular file");
  return open_for_reading(path, most_bytes);
}

}  // namespace poolcheck
