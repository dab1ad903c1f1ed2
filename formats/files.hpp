#pragma once

#include <filesystem>
#include <fstream>

namespace poolcheck {

/// Throws an InputError that names the file and the cause.
std::ifstream open_for_reading(const std::filesystem::path& path);

}  // namespace poolcheck
