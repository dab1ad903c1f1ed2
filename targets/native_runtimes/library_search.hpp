#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace poolcheck::native {

struct LibraryName {
  std::string_view target;  ///< Also the name of its maker's pip package.
  std::string_view stem;    ///< The file's name up to ".so".
  const char* variable;     ///< The environment variable that stands in for PATH.
};

/// `stem`.so in this very folder, or else the `stem`.so.VERSION with the highest version.
std::optional<std::filesystem::path> library_in(const std::filesystem::path& folder,
                                                std::string_view stem);

/// What to hand to dlopen. `path` is the library, or a folder that has it where releases, builds
/// and wheels keep it. If it is empty, the places in docs/runtimes.md are searched. Throws an
/// InputError that says where it looked.
std::filesystem::path find_library(const LibraryName& name, const std::string& path);

}  // namespace poolcheck::native
