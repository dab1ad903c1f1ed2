#include "poolcheck/libfuzzer/harness.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>

#include "poolcheck/core/environment.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/suites/libfuzzer/in_process.hpp"

namespace poolcheck::libfuzzer {
namespace {

constexpr std::int64_t kMostInputsWithoutVerdict = 100'000;

const Case* running_case = nullptr;

void print_running_case() {
  if (running_case != nullptr)
    fmt::print(stderr, "poolcheck: the case is\n{}\n", to_text(*running_case));
}

/// libFuzzer has taken the callback that all sanitizers share, but AddressSanitizer has another.
void follow_address_sanitizer_reports() {
  using SetCallback = void (*)(void (*)(const char*));
  if (void* set = ::dlsym(RTLD_DEFAULT, "__asan_set_error_report_callback"))
    reinterpret_cast<SetCallback>(set)([](const char* /*report*/) { print_running_case(); });
}

/// Without exit handlers, by which libFuzzer would save the input as a crash.
[[noreturn]] void give_up(const std::string& why, int status) {
  fmt::print(stderr, "poolcheck: {}\n", why);
  std::_Exit(status);
}

}  // namespace

struct Harness::State {
  State(const Kernel& kernel, const Options& options)
      : judge(options.name, kernel,
              policy_from_settings(options.strict, options.narrow_sums, options.baseline)),
        schedule({}, 0, {.targets = {judge.capabilities()}}) {}

  InProcessJudge judge;
  Schedule schedule;
  bool prints_cases = environment_value("POOLCHECK_PRINT_CASES").value_or("0") != "0";
  bool has_judged = false;
  std::int64_t inputs = 0;
};

Harness::Harness(const Kernel& kernel, const Options& options) {
  try {
    state_ = std::make_unique<State>(kernel, options);
  } catch (const InputError& error) {
    give_up(error.what(), 2);
  }
  follow_address_sanitizer_reports();
}

Harness::~Harness() = default;

void Harness::run(std::span<const std::uint8_t> bytes) {
  const Case question = case_from_bytes(bytes, state_->schedule);
  running_case = &question;
  if (state_->prints_cases) print_running_case();
  const InProcessJudge::Ruling ruling = state_->judge.rule_on(question);
  if (ruling.failure) {
    fmt::print(stderr, "poolcheck: {}\n", *ruling.failure);
    print_running_case();
    std::abort();
  }
  running_case = nullptr;
  state_->has_judged = state_->has_judged || ruling.is_judged;
  if (++state_->inputs == kMostInputsWithoutVerdict && !state_->has_judged)
    give_up(fmt::format("the kernel supported none of {} cases", state_->inputs), 1);
}

}  // namespace poolcheck::libfuzzer
