#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "poolcheck/targets/plugin/kernel.hpp"

// Coverage-guided fuzzing of a kernel. See docs/libfuzzer.md.
namespace poolcheck::libfuzzer {

/// Environment variables go before these.
struct Options {
  bool strict = false;
  bool narrow_sums = false;
  std::string baseline{};
  std::string name = "kernel";  ///< The target of the baseline's entries.
};

class Harness {
 public:
  /// Says why and exits with status 2 if the kernel's description or an option is wrong.
  explicit Harness(const Kernel& kernel, const Options& options = {});
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;
  ~Harness();

  /// Decodes any bytes into a case that the kernel declares, runs it here and judges it. On a
  /// failure, prints the message and the case, and aborts.
  void run(std::span<const std::uint8_t> bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Changes the first `size` bytes of `room`, and returns their new number. libFuzzer's own
/// mutations mostly shift bytes, and so lose all of a case that they were meant to vary.
std::size_t mutate(std::span<std::uint8_t> room, std::size_t size, unsigned seed);

}  // namespace poolcheck::libfuzzer

/// Defines libFuzzer's entry point and mutator. The arguments are a poolcheck::Kernel and, if
/// wanted, Options. A program without it fuzzes the C plug-in that it links.
#define POOLCHECK_FUZZ(...)                                                             \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {   \
    static ::poolcheck::libfuzzer::Harness harness(__VA_ARGS__);                        \
    harness.run({data, size});                                                          \
    return 0;                                                                           \
  }                                                                                     \
  extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,  \
                                                 std::size_t max_size, unsigned seed) { \
    return ::poolcheck::libfuzzer::mutate({data, max_size}, size, seed);                \
  }
