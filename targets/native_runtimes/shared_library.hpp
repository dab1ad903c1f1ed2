#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace poolcheck::native {

/// A library that stays loaded for good, as neither runtime can be unloaded safely.
class SharedLibrary {
 public:
  /// Throws InputError.
  explicit SharedLibrary(std::filesystem::path file);

  /// Converts to whichever function pointer it initialises.
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  /// Throws InputError if the library has no such symbol.
  Symbol operator[](const char* name) const;
  /// Null if it has none.
  Symbol find(const char* name) const;

 private:
  std::filesystem::path file_;
  void* handle_;
};

bool is_loaded(const std::string& file_name);

/// An object of a C API, with the function that frees it.
template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

}  // namespace poolcheck::native
