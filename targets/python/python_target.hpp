#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "poolcheck/core/implementation.hpp"

namespace poolcheck {

/// A function on NumPy arrays, as docs/python.md describes. Without an `interpreter` it is run by
/// $POOLCHECK_PYTHON, or else python3. Throws an InputError if it cannot be loaded.
std::unique_ptr<Implementation> load_python(const std::filesystem::path& file,
                                            const std::string& function,
                                            const std::string& interpreter = {});

}  // namespace poolcheck
