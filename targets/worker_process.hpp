#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "poolcheck/core/case.hpp"
#include "poolcheck/targets/answer_buffer.hpp"
#include "poolcheck/targets/memory_watch.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/target.hpp"

namespace poolcheck {

/// One process of a Worker, as the main process sees it. It is of no use after a breakdown.
class WorkerProcess {
 public:
  WorkerProcess(Target& target, Seconds timeout);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  bool is_idle() const { return unanswered_ == 0; }
  void send(std::span<const Case* const> cases, const std::string& path);
  /// The outcome of `question`, which is the first case that has had none.
  Outcome receive(const Case& question);

 private:
  WorkerProcess(Target& target, Seconds timeout, std::pair<Channel, Channel> ends,
                const Descriptor& answer_memory);

  std::optional<Breakdown> await_answer(const Case& question);
  std::optional<Breakdown> listen(const Case& question, Seconds longest);
  std::optional<Breakdown> inspect(const Case& question);
  Outcome take_answer();

  Target& target_;
  Seconds timeout_;
  Channel connection_;
  OutputPipe output_;
  AnswerBuffer answers_;
  pid_t process_;
  MemoryWatch memory_{process_};
  Deadline next_inspection_{kLookInterval};
  std::string path_;
  std::size_t unanswered_ = 0;
  /// An answer that came over the connection, and so follows all those in `answers_`.
  std::optional<std::string> message_;
};

}  // namespace poolcheck
