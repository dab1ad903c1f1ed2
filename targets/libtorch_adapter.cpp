#include <dlfcn.h>

#include <stdexcept>

#include "poolcheck/targets/adapters.hpp"
#include "poolcheck/targets/installation.hpp"

namespace poolcheck {

std::unique_ptr<Implementation> load_libtorch() {
  const std::filesystem::path file = installed("lib/poolcheck_libtorch.so");
  if (!std::filesystem::exists(file)) {
    throw std::runtime_error("this copy was installed without its libtorch component, " +
                             file.string() + "; name other targets with --target");
  }
  // Never closed: libtorch cannot be unloaded safely.
  void* module = ::dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* create = module == nullptr ? nullptr : ::dlsym(module, "poolcheck_create_implementation");
  if (create == nullptr) throw std::runtime_error(::dlerror());
  return std::unique_ptr<Implementation>(reinterpret_cast<Implementation* (*)()>(create)());
}

}  // namespace poolcheck
