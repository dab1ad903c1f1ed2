#pragma once

#include <filesystem>

namespace poolcheck {

/// A path under the folder that holds bin/, lib/ and share/, found from where this program is.
std::filesystem::path installed(const std::filesystem::path& relative);

}  // namespace poolcheck
