#include "poolcheck/gtest/fresh_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string_view>
#include <system_error>

#include "poolcheck/core/environment.hpp"
#include "poolcheck/suites/libfuzzer/in_process.hpp"

namespace poolcheck::gtest {
namespace {

/// Names the file where the fresh process leaves its messages, each ended by a zero, and then
/// kDone.
constexpr const char* kMessagesVariable = "POOLCHECK_GTEST_MESSAGES";
constexpr std::string_view kDone = "done";

std::vector<std::string> zero_ended_words(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<std::string> words;
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

/// The program's own, without those that would repeat the test or write a report.
std::vector<std::string> fresh_arguments() {
  std::vector<std::string> words = zero_ended_words("/proc/self/cmdline");
  std::erase_if(words, [](const std::string& word) {
    return word.starts_with("--gtest_") || word.starts_with("-gtest_");
  });
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  words.push_back(fmt::format("--gtest_filter={}.{}", test.test_suite_name(), test.name()));
  words.emplace_back("--gtest_also_run_disabled_tests");
  return words;
}

std::vector<std::string> fresh_environment(const std::string& messages_path) {
  constexpr std::array<std::string_view, 3> kOfGoogleTest{
      "GTEST_", "XML_OUTPUT_FILE=", "TEST_PREMATURE_EXIT_FILE="};
  std::vector<std::string> entries{fmt::format("{}={}", kMessagesVariable, messages_path)};
  for (char** each = ::environ; *each != nullptr; ++each) {
    const std::string_view entry = *each;
    if (std::ranges::none_of(kOfGoogleTest, [&](auto start) { return entry.starts_with(start); }))
      entries.emplace_back(entry);
  }
  return entries;
}

std::vector<char*> null_ended(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

/// Returns its wait status.
int run_program_again(int messages, const std::string& messages_path) {
  std::vector<std::string> arguments = fresh_arguments();
  std::vector<std::string> environment = fresh_environment(messages_path);
  const std::vector<char*> argv = null_ended(arguments);
  const std::vector<char*> envp = null_ended(environment);
  const pid_t child = ::fork();
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::fcntl(messages, F_SETFD, 0);
    // Its account of the one test would read as this program's.
    ::dup2(::open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    ::execve("/proc/self/exe", argv.data(), envp.data());
    ::_exit(127);
  }
  int status = -1;
  while (child > 0 && ::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

Messages from_fresh_process() {
  const int file = ::memfd_create("poolcheck", MFD_CLOEXEC);
  if (file < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  const std::string path = fmt::format("/proc/self/fd/{}", file);
  const int status = run_program_again(file, path);
  Messages messages = zero_ended_words(path);
  ::close(file);
  if (messages.empty() || messages.back() != kDone) {
    return {fmt::format(
        "This program has threads, so it was started again for this test alone. That process ended "
        "without a result (wait status {}). Run the test by itself to see why.",
        status)};
  }
  messages.pop_back();
  return messages;
}

}  // namespace

bool has_other_threads() {
  std::error_code unknown;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", unknown), {}) > 1;
}

Messages where_fork_is_safe(const std::function<Messages()>& work) {
  const auto path = environment_value(kMessagesVariable);
  if (!path) return has_other_threads() ? from_fresh_process() : work();
  Messages messages = work();
  std::ofstream file(*path, std::ios::binary);
  for (const std::string& message : messages) file << message << '\0';
  file << kDone;
  return messages;
}

}  // namespace poolcheck::gtest
