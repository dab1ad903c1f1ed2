#include "poolcheck/targets/known_target.hpp"
#include "poolcheck/targets/plugin/c_kernel.hpp"

namespace poolcheck {

std::vector<KnownTarget> plugin_targets() {
  return {{.name = "plugin",
           .description = "a shared library with the C interface of poolcheck_plugin.h",
           .load = [](const std::string& path) { return load_kernel(plugin_kernel(path)); },
           .argument = "PATH",
           .needs_argument = true,
           .is_bound_by_declaration = true}};
}

}  // namespace poolcheck
