#pragma once

#include <memory>
#include <vector>

#include "poolcheck/core/implementation.hpp"
#include "poolcheck/optimized/pool.hpp"

// The built-in implementations, each defined in <name>_adapter.cpp.
namespace poolcheck {

/// Gives the principal answers.
std::unique_ptr<Implementation> load_reference();

/// Runs each case on each of `instruction_sets`, in both layouts.
std::unique_ptr<Implementation> load_optimized(
    std::vector<optimized::InstructionSet> instruction_sets);

/// Loads the oracle's module from the lib folder beside this program's own.
std::unique_ptr<Implementation> load_libtorch();

}  // namespace poolcheck
