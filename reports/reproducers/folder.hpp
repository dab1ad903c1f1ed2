#pragma once

#include <filesystem>

#include "poolcheck/suites/result.hpp"

namespace poolcheck::reports {

/// Brings the reproducers under `out` up to date with `result`, and removes those of findings that
/// it lacks. A file that poolcheck did not write, or that has been edited since, stays as it is;
/// what belongs in its place gets the suffix ".new". Throws InputError.
void write_reproducers(const Result& result, const std::filesystem::path& out);

}  // namespace poolcheck::reports
