#include "poolcheck/targets/native_runtimes/library_search.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <vector>

#include "poolcheck/core/environment.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck::native {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> split_paths(const std::string& text, char separator) {
  std::vector<fs::path> paths;
  std::istringstream stream(text);
  for (std::string path; std::getline(stream, path, separator);) {
    if (!path.empty()) paths.emplace_back(path);
  }
  return paths;
}

std::optional<fs::path> library_below(const fs::path& folder, const LibraryName& name) {
  for (const fs::path& root : {folder, folder / name.target}) {
    for (const char* below : {"", "lib", "lib64", "capi", "libs", "Release", "bin/intel64/Release",
                              "runtime/lib/intel64", "runtime/lib/aarch64"}) {
      if (auto found = library_in(root / below, name.stem)) return found;
    }
  }
  return std::nullopt;
}

std::optional<fs::path> library_below_any(const std::vector<fs::path>& folders,
                                          const LibraryName& name) {
  for (const fs::path& folder : folders) {
    if (auto found = library_below(folder, name)) return found;
  }
  return std::nullopt;
}

fs::path library_at(const fs::path& path, const LibraryName& name) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw InputError(fmt::format("{}: {}", in_quotes(path.string()), error.message()));
  // Absolute, or dlopen would search for a bare name.
  if (fs::is_regular_file(status)) return fs::absolute(path);
  if (const auto found = library_below(path, name)) return fs::absolute(*found);
  throw InputError(fmt::format("there is no {}.so in {}", name.stem, in_quotes(path.string())));
}

/// The loader takes exact names only, while some packages have none without a version.
std::optional<fs::path> library_on_loader_path(const LibraryName& name) {
  for (const fs::path& folder :
       split_paths(environment_value("LD_LIBRARY_PATH").value_or(""), ':')) {
    if (auto found = library_in(folder, name.stem)) return found;
  }
  for (const char* ending : {".so", ".so.1"}) {
    const std::string file = std::string(name.stem) + ending;
    void* handle = ::dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const link_map* loaded = nullptr;
    if (handle != nullptr && ::dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) == 0)
      return loaded->l_name;
  }
  return std::nullopt;
}

std::vector<fs::path> conda_environments() {
  std::vector<fs::path> folders = split_paths(environment_value("CONDA_PREFIX").value_or(""), '\n');
  std::error_code error;
  const fs::path build = fs::read_symlink("/proc/self/exe", error).parent_path().parent_path();
  // What lies beside an installed copy, as in /tmp, may be anyone's.
  if (error || !fs::exists(build / "CMakeCache.txt", error)) return folders;
  const fs::path checkout = build.parent_path();
  folders.insert(folders.end(), {checkout / ".env-runtimes", checkout / ".env"});
  return folders;
}

/// Imports no package, so that it takes milliseconds.
std::vector<fs::path> python_package_folders() {
  constexpr const char* kCommand = R"("${POOLCHECK_PYTHON:-python3}" -c )"
                                   R"('import sys; print(*sys.path, sep="\n")' )"
                                   "</dev/null 2>/dev/null";
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed, and quotes its variable.
  std::FILE* python = ::popen(kCommand, "re");
  if (python == nullptr) return {};
  std::string text;
  for (std::array<char, 1024> line{}; std::fgets(line.data(), line.size(), python) != nullptr;)
    text += line.data();
  ::pclose(python);
  return split_paths(text, '\n');
}

}  // namespace

std::optional<fs::path> library_in(const fs::path& folder, std::string_view stem) {
  const std::string plain = std::string(stem) + ".so";
  std::error_code error;
  if (fs::is_regular_file(folder / plain, error)) return folder / plain;
  std::string newest;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string file = entry.path().filename();
    const bool is_versioned =
        file.starts_with(plain + ".") &&
        file.find_first_not_of(".0123456789", plain.size()) == std::string::npos;
    if (is_versioned && entry.is_regular_file(error) &&
        ::strverscmp(file.c_str(), newest.c_str()) > 0)
      newest = file;
  }
  return newest.empty() ? std::nullopt : std::optional(folder / newest);
}

fs::path find_library(const LibraryName& name, const std::string& path) {
  if (!path.empty()) return library_at(path, name);
  if (const std::string chosen = environment_value(name.variable).value_or(""); !chosen.empty())
    return at_place(name.variable, [&] { return library_at(chosen, name); });
  if (auto found = library_on_loader_path(name)) return *found;
  if (auto found = library_below_any(conda_environments(), name)) return *found;
  if (auto found = library_below_any(python_package_folders(), name)) return *found;
  throw InputError(
      fmt::format("{}.so is not on the loader's path, in a conda environment or among Python's "
                  "packages; install it, or name it as {}:PATH or in {}",
                  name.stem, name.target, name.variable));
}

}  // namespace poolcheck::native
