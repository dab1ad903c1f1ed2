#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "poolcheck/core/implementation.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/targets/channel.hpp"

namespace poolcheck {

/// An implementation under test, kept in other processes so that it cannot take the run down.
///
/// A host process loads the implementation once and forks each worker from that state, so that
/// replacing a crashed worker costs milliseconds even where loading takes half a second. All of
/// them die with the thread that made the Target.
class Target {
 public:
  using Loader = std::function<std::unique_ptr<Implementation>()>;

  /// Forks, so no other thread may be running. `load` runs in the host, and must start no threads.
  /// If it throws or crashes, this throws an InputError that says so.
  Target(std::string name, const Loader& load, std::int64_t gate_cases = 100'000);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target();

  const std::string& name() const { return name_; }
  const std::string& version() const { return version_; }
  const Capabilities& capabilities() const { return capabilities_; }
  /// Replaces what the implementation has declared.
  void declare(Capabilities capabilities) { capabilities_ = std::move(capabilities); }
  /// The default of --cases, and so a measure of its speed that is the same on any machine.
  std::int64_t gate_cases() const { return capabilities_.gate_cases.value_or(gate_cases_); }

 private:
  friend class Worker;

  /// A new worker, which serves the other end of `connection`.
  pid_t start_worker(const Channel& connection);
  /// Kills the worker if it still runs, and says how it ended.
  std::string stop_worker(pid_t worker);
  std::string reply_of_host();

  std::string name_;
  std::string version_;
  Capabilities capabilities_;
  std::int64_t gate_cases_;
  pid_t host_ = -1;
  Channel control_;
  std::mutex control_mutex_;
};

using Targets = std::vector<std::unique_ptr<Target>>;

}  // namespace poolcheck
