#include "poolcheck/targets/native_runtimes/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck::native {

// RTLD_NOW makes a missing symbol an error here, and not a crash in some case.
SharedLibrary::SharedLibrary(std::filesystem::path file)
    : file_(std::move(file)), handle_(::dlopen(file_.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw InputError(fmt::format("cannot load {}", printable(::dlerror())));
}

SharedLibrary::Symbol SharedLibrary::operator[](const char* name) const {
  const Symbol symbol = find(name);
  if (symbol.address == nullptr) {
    throw InputError(fmt::format("{} has no function {}, so it is another library, or too old",
                                 printable(file_.string()), name));
  }
  return symbol;
}

SharedLibrary::Symbol SharedLibrary::find(const char* name) const {
  return {::dlsym(handle_, name)};
}

bool is_loaded(const std::string& file_name) {
  return ::dlopen(file_name.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

}  // namespace poolcheck::native
