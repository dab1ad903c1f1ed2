#pragma once

#include <poolcheck_plugin.h>

#include <filesystem>

#include "poolcheck/targets/plugin/kernel.hpp"

// C plug-ins as Kernels. Both throw InputError.
namespace poolcheck {

/// For one that is linked in: `plugin_kernel(poolcheck_plugin_entry)`.
Kernel plugin_kernel(decltype(&poolcheck_plugin_entry) entry);

/// Loads a shared library, for good. A relative path starts at the current folder.
Kernel plugin_kernel(const std::filesystem::path& file);

}  // namespace poolcheck
