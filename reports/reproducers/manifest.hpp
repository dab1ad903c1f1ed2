#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace poolcheck::reports {

/// Tells a changed content from an unchanged one. It is the same on every machine, and not secure.
std::uint64_t checksum(std::string_view bytes);

/// What poolcheck has written into the folder of one finding.
struct Manifest {
  struct Entry {
    std::string file;  ///< Relative, and inside the folder.
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;

    auto operator<=>(const Entry&) const = default;
  };

  /// Of all that the files were made from. 0 while they are being written.
  std::uint64_t source = 0;
  std::set<Entry> entries;

  /// Whether `file` is a regular file that still holds what an entry says.
  bool owns(const std::filesystem::path& folder, const std::string& file) const;
};

inline constexpr std::string_view kManifestFile = ".poolcheck";

/// Without the lines that make no sense, so a damaged manifest claims fewer files. That of a
/// folder which a user has copied or renamed claims none.
Manifest read_manifest(const std::filesystem::path& folder);
std::string manifest_text(const Manifest& manifest, const std::filesystem::path& folder);

/// Whether the name kManifestFile is taken by something else.
bool has_foreign_manifest(const std::filesystem::path& folder);

}  // namespace poolcheck::reports
