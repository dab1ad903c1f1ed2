#include "poolcheck/reports/reproducers/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "poolcheck/reports/draft.hpp"
#include "poolcheck/reports/reproducers/literals.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::string_view kManifestHeading =
    "poolcheck wrote these files, and may remove them, in: ";
constexpr std::size_t kLongestManifest = 1 << 16;

bool stays_inside(const std::string& file) {
  const auto is_plain = [](char letter) {
    return is_alphanumeric(letter) ||
           std::string_view("._-/").find(letter) != std::string_view::npos;
  };
  return std::ranges::all_of(file, is_plain) && !file.starts_with('/') &&
         file.find("..") == std::string::npos;
}

}  // namespace

// FNV-1a, on eight bytes at a time. The shift lets their high bits reach the low ones.
std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t sum = 0xcbf29ce484222325 ^ bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof sum) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    sum = (sum ^ word) * 0x100000001b3;
    sum ^= sum >> 29U;
  }
  return sum;
}

bool Manifest::owns(const std::filesystem::path& folder, const std::string& file) const {
  std::error_code error;
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(folder / file, error)))
    return false;
  const std::uint64_t size = std::filesystem::file_size(folder / file, error);
  const auto first = entries.lower_bound({file, size, 0});
  if (error || first == entries.end() || first->file != file || first->size != size) return false;
  return entries.contains({file, size, checksum(start_of(folder / file, size))});
}

Manifest read_manifest(const std::filesystem::path& folder) {
  const std::string text = start_of(folder / kManifestFile, kLongestManifest);
  if (!text.starts_with(kManifestHeading)) return {};
  std::istringstream lines(text.substr(kManifestHeading.size()));
  Manifest manifest;
  std::string name;
  lines >> name >> manifest.source;
  if (name != folder.filename()) return {};
  lines.clear();
  for (std::string line; std::getline(lines, line);) {
    Manifest::Entry entry;
    if (std::istringstream(line) >> entry.checksum >> entry.size >> entry.file &&
        stays_inside(entry.file))
      manifest.entries.insert(entry);
  }
  return manifest;
}

std::string manifest_text(const Manifest& manifest, const std::filesystem::path& folder) {
  std::string text =
      fmt::format("{}{} {}\n", kManifestHeading, folder.filename().string(), manifest.source);
  for (const auto& [file, size, sum] : manifest.entries)
    text += fmt::format("{} {} {}\n", sum, size, file);
  return text;
}

bool has_foreign_manifest(const std::filesystem::path& folder) {
  const std::string start = start_of(folder / kManifestFile, kManifestHeading.size());
  return !kManifestHeading.starts_with(start);
}

}  // namespace poolcheck::reports
