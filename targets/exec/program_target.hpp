#pragma once

#include <memory>
#include <string>
#include <vector>

#include "poolcheck/core/implementation.hpp"
#include "poolcheck/targets/exec/greeting.hpp"

namespace poolcheck {

/// A program that speaks the protocol of docs/exec.md. Each worker starts its own, and gives it
/// `longest_start` to do so.
std::unique_ptr<Implementation> program_target(std::vector<std::string> command, Manner manner,
                                               Seconds longest_start);

}  // namespace poolcheck
