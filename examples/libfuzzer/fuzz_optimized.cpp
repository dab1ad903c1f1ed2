#include "poolcheck/libfuzzer/harness.hpp"

poolcheck::Kernel optimized_kernel();

POOLCHECK_FUZZ(optimized_kernel(), {.strict = true})
