#include "poolcheck/targets/host.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/targets/answer_buffer.hpp"
#include "poolcheck/targets/keeper.hpp"
#include "poolcheck/targets/processes.hpp"
#include "poolcheck/targets/wire.hpp"
#include "poolcheck/targets/worker_context.hpp"

namespace poolcheck {
namespace {

void print_to(const Descriptor& output) {
  ::dup2(output.number(), STDOUT_FILENO);
  ::dup2(output.number(), STDERR_FILENO);
}

/// If the machine runs out of memory, the kernel kills the highest `score` first.
void volunteer_for_oom_killer(int score) { std::ofstream("/proc/self/oom_score_adj") << score; }

/// A worker process.
class Server {
 public:
  Server(Implementation& implementation, Seconds timeout, Channel connection, Descriptor output,
         Descriptor memory)
      : implementation_(implementation),
        timeout_(timeout),
        connection_(std::move(connection)),
        output_(std::move(output)),
        answers_(memory) {
    memory.close();
    print_to(output_);
    // So that whatever it starts stays below it, to be measured and killed with it.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    volunteer_for_oom_killer(1000);
  }

  void serve() {
    WorkerContext& context = WorkerContext::of_this_process();
    context.extend_timeout = [this](Seconds extra) {
      answers_.ask_for_time(extra);
      return case_timeout_;
    };
    for (std::string message; connection_.receive(message) == Channel::Status::received;) {
      const MessageKind kind = take_kind(message);
      if (kind == MessageKind::cases) answer_all(message);
      if (kind == MessageKind::path) path_ = message;
      if (kind != MessageKind::finish) continue;
      if (context.farewell) context.farewell();
      connection_.send({});
    }
  }

 private:
  void answer_all(std::string_view encoded) {
    const auto take = [this](const Case& question, bool is_last) {
      return answer(question, is_last);
    };
    if (!for_each_encoded_case(encoded, take))
      throw std::runtime_error("got cases that cannot be read");
  }

  /// An answer goes over the connection where the main process has to act on it: the last one, a
  /// breakdown, one that does not fit, and one after output, which then belongs to no later case.
  /// Returns whether the main process wants more.
  bool answer(const Case& question, bool is_last) {
    const Outcome outcome = run_guarded(question);
    const std::string bytes = encode_outcome(outcome);
    const bool is_urgent = is_last || std::holds_alternative<Breakdown>(outcome) || has_printed();
    if (!is_urgent && answers_.put(bytes)) return true;
    connection_.send(bytes);
    std::string go_on;
    return is_last || connection_.receive(go_on) == Channel::Status::received;
  }

  bool has_printed() const {
    // The main process notes what it has read, so the pipe has to be looked at first.
    return (!WorkerContext::of_this_process().is_silent && bytes_in_pipe(output_) > 0) ||
           answers_.is_output_noted();
  }

  Outcome run_guarded(const Case& question) {
    case_timeout_ = timeout_for(question, timeout_);
    answers_.ask_for_time(Seconds(0));
    try {
      if (path_.empty()) return implementation_.run(question);
      return implementation_.run_path(question, path_);
    } catch (const BrokenDown& error) {
      return error.breakdown();
    } catch (const std::bad_alloc&) {
      return Breakdown{Breakdown::Kind::memory, "ran out of memory"};
    } catch (const std::exception& error) {
      return Breakdown{Breakdown::Kind::crash, "threw an exception: " + in_quotes(error.what())};
    }
  }

  Implementation& implementation_;
  Seconds timeout_;
  Seconds case_timeout_{};
  std::string path_;
  Channel connection_;
  Descriptor output_;
  AnswerBuffer answers_;
};

void serve_requests(Implementation& implementation, Channel& control) {
  for (std::string request; control.receive(request) == Channel::Status::received;) {
    if (take_kind(request) == MessageKind::stop_worker) {
      control.send(describe_ending(kill_and_reap(std::stoi(request))));
      continue;
    }
    control.send("ready");
    std::optional<Channel> connection = control.receive_channel();
    Descriptor output = control.receive_descriptor();
    Descriptor memory = control.receive_descriptor();
    if (!connection || !output.is_open() || !memory.is_open()) return;
    const pid_t worker = fork_child(SIGKILL, [&] {
      control = Channel();
      Server(implementation, Seconds(parse_whole<double>(request).value()), std::move(*connection),
             std::move(output), std::move(memory))
          .serve();
    });
    control.send(std::to_string(worker < 0 ? -errno : worker));
  }
}

}  // namespace

void tell(const Channel& channel, MessageKind kind, std::string content) {
  content += static_cast<char>(kind);
  channel.send(content);
}

MessageKind take_kind(std::string& message) {
  if (message.empty()) return MessageKind::failed;
  const auto kind = static_cast<MessageKind>(message.back());
  message.pop_back();
  return kind;
}

Seconds timeout_for(const Case& question, Seconds usual) {
  return usual * std::max(1.0, static_cast<double>(question.input.size()) / 0x1p20);
}

void run_host(const std::function<std::unique_ptr<Implementation>()>& load, Channel& control,
              const Descriptor& output) {
  // poolcheck's own input may hold cases, and its output answers.
  ::dup2(Descriptor(::open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
  print_to(output);
  // A crash would lose what is buffered.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  std::cout << std::unitbuf;
  volunteer_for_oom_killer(500);
  std::unique_ptr<Implementation> implementation;
  try {
    implementation = load();
    const std::string capabilities = implementation->capabilities();
    parse_capabilities(capabilities, "its capabilities");
    tell(control, MessageKind::loaded, implementation->version());
    control.send(capabilities);
  } catch (const std::exception& error) {
    return tell(control, MessageKind::failed, error.what());
  }
  serve_requests(*implementation, control);
}

}  // namespace poolcheck
