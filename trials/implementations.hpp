#pragma once

#include <memory>
#include <string_view>

#include "poolcheck/core/implementation.hpp"

namespace poolcheck::trials {

/// The runtime with the slips "NAME[+NAME...]" of kSlips, or with "none". Throws InputError.
std::unique_ptr<Implementation> make_mutant(std::string_view names);

/// Correct implementations that differ where the rules are open, each as one code path.
std::unique_ptr<Implementation> make_lawful();

}  // namespace poolcheck::trials
