#pragma once

#include <string_view>

namespace poolcheck::trials {

/// Gives some bytes to one of poolcheck's readers, and what it accepts to the code that uses it.
/// Refusing them is right; any exception that comes out is a fault.
struct FuzzedReader {
  std::string_view name;
  void (*read)(std::string_view bytes);
  bool reads_text = true;
};

/// Throws InputError.
const FuzzedReader& fuzzed_reader_named(std::string_view name);

}  // namespace poolcheck::trials
