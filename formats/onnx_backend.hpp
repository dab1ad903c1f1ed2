#pragma once

#include <filesystem>

#include "poolcheck/formats/stored_case.hpp"

namespace poolcheck {

/// Adds a case for each data set of the test in `folder`, if its model is one pool with only
/// shape-only nodes around it, and otherwise notes why not. Throws InputError for a broken file.
void read_backend_test(const std::filesystem::path& folder, const BackendComparison& tolerances,
                       StoredCases& into);

}  // namespace poolcheck
