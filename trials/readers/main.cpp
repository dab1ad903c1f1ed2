// A libFuzzer program for the reader that --reader=NAME names. libFuzzer passes over that option.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/trials/readers/readers.hpp"
#include "poolcheck/trials/readers/token_mutation.hpp"

namespace {

const poolcheck::trials::FuzzedReader* chosen_reader = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

/// An ordered JSON object has an empty member that takes room with clang and none with GCC, which
/// may have built the libraries.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() { return "new_delete_type_mismatch=0"; }

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  constexpr std::string_view kOption = "--reader=";
  std::string_view name;
  for (const std::string_view word : std::span(*words, *count)) {
    if (word.starts_with(kOption)) name = word.substr(kOption.size());
  }
  try {
    chosen_reader = &poolcheck::trials::fuzzed_reader_named(name);
  } catch (const poolcheck::InputError& error) {
    std::cerr << kOption << "NAME: " << error.what() << '\n';
    std::exit(2);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_reader->read({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  const bool is_text = size > 0 && (chosen_reader->reads_text || data[0] == '<');
  if (!is_text || seed % 2 == 0) return LLVMFuzzerMutate(data, size, most);
  std::string text(reinterpret_cast<const char*>(data), size);
  poolcheck::trials::mutate_token(text, seed);
  return text.copy(reinterpret_cast<char*>(data), most);
}
// NOLINTEND(readability-identifier-naming)
