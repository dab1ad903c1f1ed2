#include <gtest/gtest.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "poolcheck/targets/host.hpp"
#include "poolcheck/targets/tests/fake_target.hpp"
#include "poolcheck/targets/tests/outcomes.hpp"

namespace poolcheck {
namespace {

using Kind = Breakdown::Kind;

[[noreturn]] void hang() {
  while (true) ::pause();
}

[[noreturn]] void hoard() {
  const std::vector<char> block(std::size_t{96} << 20, 1);
  hang();
}

/// A process in a session of its own, whose parent has gone.
pid_t start_daemon() {
  const Pipe pipe;
  pid_t daemon = 0;
  if (::fork() == 0) {
    ::setsid();
    daemon = ::fork();
    if (daemon == 0) hang();
    ::_exit(::write(pipe.writing.number(), &daemon, sizeof daemon) < 0 ? 1 : 0);
  }
  return ::read(pipe.reading.number(), &daemon, sizeof daemon) > 0 ? daemon : 0;
}

/// Writes a false length to the worker's connection, which is its only socket to this test.
void scribble_on_connection(pid_t test) {
  const std::string junk(64, '\x7f');
  for (int file = 3; file < 256; ++file) {
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(file, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid == test)
      ::send(file, junk.data(), junk.size(), MSG_NOSIGNAL);
  }
}

const pid_t kTestProcess = ::getpid();

/// Does what the case's operator says, and echoes its input.
Answer misbehave(const Case& question) {
  const std::string& order = question.op;
  if (order == "chat") std::printf("all is well");
  if (order == "assert") std::fputs("kernel.c:7:\n  assertion failed\n", stderr);
  if (order == "assert" || order == "abort") std::abort();
  if (order == "hang") hang();
  if (order == "flood") {
    while (true) std::puts(std::string(1000, 'x').c_str());
  }
  if (order == "hoard" || (order == "hoard-below" && ::fork() == 0)) hoard();
  if (order == "hoard-below") hang();
  if (order == "reserve") {
    if (::mmap(nullptr, std::size_t{1} << 40, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
        MAP_FAILED)
      throw std::bad_alloc();
    std::this_thread::sleep_for(4 * kLookInterval);
  }
  if (order == "fork-and-abort") ::fork() == 0 ? hang() : std::abort();
  if (order == "daemon") return Invalid{std::to_string(start_daemon())};
  if (order == "identify") return Invalid{std::to_string(::getpid())};
  if (order == "read") return Invalid{std::filesystem::read_symlink("/proc/self/fd/0")};
  if (order == "scribble") scribble_on_connection(kTestProcess);
  if (order == "kill-group") ::kill(0, SIGTERM);
  if (order == "give-up") throw BrokenDown(Kind::protocol, "wrote past its output");
  return Outputs{question.input};
}

Case told(const std::string& order, Number value = 1, std::int64_t size = 1) {
  return make_case("onnx:22", order, "", {size}, std::vector(size, value));
}

class Isolation : public testing::Test {
 protected:
  pid_t process_from(const std::string& order) {
    return std::stoi(std::get<Invalid>(answer_in(worker->run(told(order)))).why);
  }

  Targets targets = fake_target(misbehave);
  std::optional<Worker> worker{std::in_place, *targets[0], kAmple};
};

TEST_F(Isolation, KeepsTheAnswersBeforeABreakdownInOrder) {
  // Enough to fill the shared buffer several times, and to need more than one batch.
  std::vector<Case> cases;
  cases.reserve(150);
  for (int number = 0; number < 150; ++number)
    cases.push_back(told(number == 140 ? "abort" : "echo", number, number % 2 == 0 ? 1 : 20'000));
  const std::vector<Outcome> outcomes = outcomes_of(*worker, cases);
  ASSERT_EQ(outcomes.size(), cases.size());
  for (std::size_t number = 0; number < cases.size(); ++number) {
    EXPECT_TRUE(number == 140 ? broke(outcomes[number], Kind::crash, "signal 6")
                              : testing::AssertionResult(answer_in(outcomes[number]) ==
                                                         Answer(Outputs{cases[number].input})))
        << number;
  }
}

TEST_F(Isolation, PinsAHangInsideABatch) {
  Worker hasty(*targets[0], Seconds(1));
  const auto outcomes = outcomes_of(hasty, {told("echo", 1), told("hang"), told("echo", 2)});
  EXPECT_EQ(answer_in(outcomes[0]), Answer(Outputs{told("", 1).input}));
  EXPECT_TRUE(broke(outcomes[1], Kind::timeout, "gave no answer in 1 s"));
  EXPECT_EQ(answer_in(outcomes[2]), Answer(Outputs{told("", 2).input}));
}

TEST_F(Isolation, QuotesOnlyWhatWasPrintedForTheCase) {
  targets[0]->mute();
  const auto outcomes = outcomes_of(
      *worker, {told("chat"), told("echo"), told("assert"), told("chat"), told("abort")});
  EXPECT_EQ(std::get<Breakdown>(outcomes[2]).what,
            "was killed by signal 6 (Aborted); it printed: kernel.c:7: | assertion failed");
  EXPECT_EQ(std::get<Breakdown>(outcomes[4]).what, "was killed by signal 6 (Aborted)");
}

TEST_F(Isolation, ShowsTheStartOfAFlood) {
  testing::internal::CaptureStderr();
  const Outcome outcome = Worker(*targets[0], Seconds(1)).run(told("flood"));
  const std::string shown = testing::internal::GetCapturedStderr();
  ASSERT_TRUE(broke(outcome, Kind::timeout, "xxx [...] "));
  EXPECT_LT(std::get<Breakdown>(outcome).what.size(), 1000U);
  EXPECT_TRUE(shown.ends_with("the rest of its output is dropped\n"));
  EXPECT_LT(shown.size(), 17'000U);
}

TEST_F(Isolation, LimitsMemoryInUseButNotAddressSpace) {
  targets[0]->limit_memory(std::int64_t{90} << 20);
  const auto outcomes =
      outcomes_of(*worker, {told("reserve"), told("hoard"), told("echo"), told("hoard-below")});
  EXPECT_NO_THROW(answer_in(outcomes[0]));
  EXPECT_TRUE(broke(outcomes[1], Kind::memory, "more than 90 MiB"));
  EXPECT_NO_THROW(answer_in(outcomes[2]));
  EXPECT_TRUE(broke(outcomes[3], Kind::memory, "more than 90 MiB"));
}

TEST_F(Isolation, OutlivesMisuseOfForksFilesAndSignals) {
  EXPECT_TRUE(broke(worker->run(told("fork-and-abort")), Kind::crash, "signal 6"));
  EXPECT_TRUE(broke(worker->run(told("scribble")), Kind::protocol, "cannot be read"));
  EXPECT_TRUE(broke(worker->run(told("kill-group")), Kind::crash, "signal 15"));
  EXPECT_EQ(answer_in(worker->run(told("read"))), Answer(Invalid{"/dev/null"}));
}

TEST_F(Isolation, ReplacesAWorkerThatReportsABreakdown) {
  const pid_t first = process_from("identify");
  EXPECT_EQ(process_from("identify"), first);
  EXPECT_TRUE(broke(worker->run(told("give-up")), Kind::protocol, "wrote past its output"));
  EXPECT_NE(process_from("identify"), first);
}

TEST_F(Isolation, KillsDaemonsWithTheTarget) {
  const pid_t of_crashed_worker = process_from("daemon");
  worker->run(told("abort"));
  const pid_t of_sound_worker = process_from("daemon");
  ASSERT_EQ(::kill(of_sound_worker, 0), 0);
  worker.reset();
  targets.clear();
  EXPECT_EQ(::kill(of_crashed_worker, 0), -1);
  EXPECT_EQ(::kill(of_sound_worker, 0), -1);
}

TEST_F(Isolation, StopsWaitingWhenAbandoned) {
  const std::jthread interrupter([] {
    std::this_thread::sleep_for(kLookInterval);
    Target::abandon();
  });
  EXPECT_THROW(worker->run(told("hang")), Abandoned);
  Target::resume();
  EXPECT_EQ(answer_in(worker->run(told("echo"))), Answer(Outputs{told("").input}));
}

TEST_F(Isolation, WorksWhereNoFileMayGrow) {
  rlimit before{};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const rlimit nothing{0, before.rlim_max};
  ::setrlimit(RLIMIT_FSIZE, &nothing);
  const auto outcomes = outcomes_of(*worker, {told("echo", 1), told("echo", 2)});
  ::setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_EQ(answer_in(outcomes[1]), Answer(Outputs{told("", 2).input}));
}

TEST(Timeout, GrowsWithALargeInput) {
  EXPECT_EQ(timeout_for(make_case("onnx:22", "", "", {1000}, {}), Seconds(10)), Seconds(10));
  EXPECT_EQ(timeout_for(make_case("onnx:22", "", "", {3, 1 << 20}, {}), Seconds(10)), Seconds(30));
}

TEST(Target, QuotesWhatItPrintedIfItCannotStart) {
  const auto load = []() -> std::unique_ptr<Implementation> {
    std::puts("no licence");
    ::_exit(9);
  };
  EXPECT_EQ(input_error_of([&] { const Target target("t", load); }),
            "cannot start the target 't': it exited with status 9; it printed: no licence");
}

/// Runs the program on a target that starts a daemon. Every process inherits a pipe, whose end
/// then shows that all have gone.
class ProgramEnd : public testing::TestWithParam<int> {};

TEST_P(ProgramEnd, LeavesNoProcess) {
  const ScratchFolder folder;
  Pipe witness;
  const std::string target =
      "exec:(setsid sleep 300 &); while read -r line; do echo >&9; " +
      std::string(GetParam() == 0 ? R"(echo '{"unsupported": ""}')" : "sleep 300") + "; done";
  const pid_t program = ::fork();
  if (program == 0) {
    ::setpgid(0, 0);
    std::signal(SIGINT, SIG_DFL);
    ::dup2(::dup(witness.writing.number()), 9);
    ::fcntl(9, F_SETFD, 0);
    ::dup2(::open("/dev/null", O_WRONLY), STDOUT_FILENO);
    ::execl(built_program().c_str(), "poolcheck", "check", "--target", target.c_str(), "--cases",
            "5", "--timeout", "200", "--out", folder.path().c_str(), nullptr);
    ::_exit(127);
  }
  witness.writing.close();
  char mark = 0;
  ASSERT_EQ(::read(witness.reading.number(), &mark, 1), 1);
  // To its whole group, as a terminal or a CI runner does.
  ::kill(-program, GetParam());
  ::waitpid(program, nullptr, 0);
  pollfd end{witness.reading.number(), 0, 0};
  EXPECT_EQ(::poll(&end, 1, GetParam() == 0 ? 0 : 60'000), 1);
}

INSTANTIATE_TEST_SUITE_P(BySignal, ProgramEnd, testing::Values(0, SIGINT, SIGTERM, SIGKILL));

}  // namespace
}  // namespace poolcheck
