#pragma once

#include <sys/types.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/implementation.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/targets/channel.hpp"
#include "poolcheck/targets/known_target.hpp"
#include "poolcheck/targets/target_output.hpp"

namespace poolcheck {

/// Thrown in place of an outcome after Target::abandon.
class Abandoned : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

/// An implementation under test, kept in other processes so that it cannot take the run down.
///
/// A host process loads the implementation once and forks each worker from that state, so that
/// replacing a crashed worker costs milliseconds even where loading takes half a second. All of
/// them, and whatever they start, die with the thread that made the Target.
class Target {
 public:
  using Loader = std::function<std::unique_ptr<Implementation>()>;

  enum class Start {
    at_once,
    in_background  ///< Beside other targets. `await_start` must come before any other use.
  };
  static constexpr std::int64_t kUsualMemoryLimit = std::int64_t{2} << 30;

  /// Forks, so no other thread may be running. `load` runs in the host, and must start no threads.
  /// If it throws or crashes, this throws an InputError that says so.
  Target(std::string name, const Loader& load, std::int64_t gate_cases = kDefaultGateCases,
         Start start = Start::at_once);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target();

  /// Why it cannot start, or nothing if it has started.
  std::optional<std::string> await_start();
  /// The same, as an InputError that names the target.
  void require_start();

  /// Makes everything that waits for any target throw Abandoned within 50 ms, now and until
  /// `resume`. Safe in a signal handler.
  static void abandon() noexcept;
  static void resume() noexcept;

  const std::string& name() const { return name_; }
  const std::string& version() const { return version_; }
  const Capabilities& capabilities() const { return capabilities_; }
  /// Replaces what the implementation has declared.
  void declare(Capabilities capabilities) { capabilities_ = std::move(capabilities); }
  /// The default of --cases, and so a measure of its speed that is the same on any machine.
  std::int64_t gate_cases() const { return capabilities_.gate_cases.value_or(gate_cases_); }

  /// For each worker with all that it starts, beyond an allowance for the case's tensors.
  std::int64_t memory_limit() const { return memory_limit_; }
  void limit_memory(std::int64_t bytes) { memory_limit_ = bytes; }
  /// Stops showing what it prints. Breakdowns still quote it.
  void mute() { echo_.mute(); }

 private:
  friend class WorkerProcess;

  static bool is_abandoned();
  std::optional<std::string> receive_greeting();
  /// A new worker, which serves the other end of `connection` and prints to `output`.
  pid_t start_worker(Seconds timeout, const Channel& connection, const Descriptor& output,
                     const Descriptor& answer_memory);
  /// Kills the worker if it still runs, and says how it ended.
  std::string stop_worker(pid_t worker);
  std::string reply_of_host();
  /// A process that was started during the load may still be printing.
  void drain_host_output();

  std::string name_;
  std::string version_;
  Capabilities capabilities_;
  std::int64_t gate_cases_;
  std::int64_t memory_limit_ = kUsualMemoryLimit;
  Echo echo_;
  pid_t keeper_ = -1;
  std::mutex host_mutex_;  ///< Guards the rest.
  Channel control_;
  OutputPipe host_output_{echo_};
};

using Targets = std::vector<std::unique_ptr<Target>>;

}  // namespace poolcheck
