#include <cstdio>
#include <cstdlib>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/libfuzzer/harness.hpp"
#include "poolcheck/targets/plugin/c_kernel.hpp"

// The linker takes this file from the library only for a program with no entry point of its own.

namespace {

poolcheck::Kernel linked_plugin() {
  try {
    return poolcheck::plugin_kernel(poolcheck_plugin_entry);
  } catch (const poolcheck::InputError& error) {
    std::fprintf(stderr, "poolcheck: cannot start the plug-in: %s\n", error.what());
    std::_Exit(2);
  }
}

}  // namespace

POOLCHECK_FUZZ(linked_plugin())
