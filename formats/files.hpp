#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>

// These throw an InputError that names the file and the cause.
namespace poolcheck {

std::ifstream open_for_reading(const std::filesystem::path& path);

/// Also refuses a regular file of more than `most_bytes`.
std::ifstream open_for_reading(const std::filesystem::path& path, std::int64_t most_bytes);

/// For a reader that seeks, or whose path the user did not give: opening a pipe waits for a writer.
std::ifstream open_regular_file(const std::filesystem::path& path,
                                std::int64_t most_bytes = INT64_MAX);

}  // namespace poolcheck
