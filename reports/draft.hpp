#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

// The file operations of the reports. Those that can fail throw an InputError that names the file.
namespace poolcheck::reports {

/// A hidden file beside `destination`, which is removed again unless it is published.
class Draft {
 public:
  enum class Mode { data, program };
  enum class Durability { on_disk, cached };

  explicit Draft(std::filesystem::path destination, Mode mode = Mode::data);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// Sets the whole content.
  void write(std::string_view text, Durability durability = Durability::on_disk);
  void publish();

 private:
  void check(bool succeeded) const;

  std::filesystem::path destination_;
  std::filesystem::path path_;
  int descriptor_ = -1;
};

void make_folder(const std::filesystem::path& dir);

/// Whether it was an empty folder, and not a link to one.
bool remove_empty_folder(const std::filesystem::path& dir);

/// At most so many bytes of a regular file. Empty for anything else.
std::string start_of(const std::filesystem::path& file, std::size_t bytes);

[[noreturn]] void fail_to(const std::string& action, const std::filesystem::path& path,
                          std::error_code cause);
[[noreturn]] void refuse_to_replace(const std::filesystem::path& path);

}  // namespace poolcheck::reports
