#include "poolcheck/targets/exec/program_target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <utility>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/targets/exec/answer_reader.hpp"
#include "poolcheck/targets/exec/plan_json.hpp"
#include "poolcheck/targets/layouts.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/worker_context.hpp"

namespace poolcheck {
namespace {

static_assert(std::endian::native == std::endian::little, "binary tensors are little-endian");

/// Beyond the timeout, for finding out what went wrong.
constexpr Seconds kInquest{5};
/// For a program to finish up once its input is closed.
constexpr Seconds kFarewell{0.5};

/// One line to the program: a case in one layout.
struct Request {
  const Case& question;
  const Tensor& input;
  const Plan* plan;  ///< Null for an invalid case.
  std::optional<Layout> layout;
  std::string path;
};

std::string request_text(const Request& request, const Greeting& greeting) {
  const Case& question = request.question;
  Json json = to_json(Case{question.opset, question.op, question.attributes, question.indices,
                           greeting.is_binary ? Tensor() : request.input});
  if (request.layout) json["layout"] = name(*request.layout);
  if (greeting.wants_plan)
    json["plan"] = request.plan == nullptr ? Json() : plan_to_json(*request.plan);
  if (greeting.wants_path && !request.path.empty()) json["path"] = request.path;
  if (!greeting.is_binary) return to_text(json) + '\n';
  json["input"].erase("data");
  json["input"]["dtype"] = name(request.input.type());
  json["input"]["shape"] = request.input.shape();
  const std::span<const std::byte> bytes = request.input.bytes();
  return (to_text(json) + '\n').append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

/// Ample for any honest answer, even of the wrong shape.
std::size_t longest_answer(const Request& request) {
  std::size_t elements = request.input.size();
  if (request.plan != nullptr && !beyond_limits(*request.plan))
    elements += element_count(output_shape(*request.plan)).value();
  return (std::size_t{32} << 20) + (128 * elements);
}

/// Paths are called "blocked channels-last", or just "channels-last".
std::string with_layout(const std::string& path, Layout layout) {
  return (path.empty() ? "" : path + " ") + std::string(name(layout));
}

std::optional<std::string> without_layout(const std::string& path, Layout layout) {
  if (path == name(layout)) return "";
  const std::string suffix = " " + std::string(name(layout));
  if (!path.ends_with(suffix)) return std::nullopt;
  return path.substr(0, path.size() - suffix.size());
}

class ProgramTarget : public Implementation {
 public:
  ProgramTarget(std::vector<std::string> command, Manner manner, Seconds longest_start)
      : command_(std::move(command)),
        greets_(manner.greeting.has_value()),
        greeting_(std::move(manner.greeting).value_or(Greeting())),
        layouts_(parse_capabilities(greeting_.capabilities, "its capabilities").layouts),
        start_up_(manner.start_up),
        longest_start_(longest_start) {}

  std::string version() const override {
    return greeting_.version.empty() ? "unversioned" : greeting_.version;
  }
  std::string capabilities() const override { return greeting_.capabilities; }
  std::vector<Reply> run(const Case& question) override { return run_path(question, {}); }

  std::vector<Reply> run_path(const Case& question, const std::string& path) override {
    const Lowering lowering = lower(question);
    const Plan* plan = lowering.violation ? nullptr : &lowering.plan();
    if (layouts_.empty()) return ask({question, question.input, plan, std::nullopt, path});
    return plan == nullptr ? ask_invalid(question) : ask_in_layouts(question, *plan, path);
  }

 private:
  /// With no plan to say where the channels are, they are taken to be on axis 1.
  std::vector<Reply> ask_invalid(const Case& question) {
    const bool takes_planar = std::ranges::count(layouts_, Layout::planar) > 0;
    const Tensor& input = question.input;
    return ask({question,
                takes_planar || input.rank() < 3 ? input : move_axis(input, 1, input.rank() - 1),
                nullptr, takes_planar ? Layout::planar : Layout::channels_last});
  }

  std::vector<Reply> ask_in_layouts(const Case& question, const Plan& plan,
                                    const std::string& path) {
    const bool names_layout = std::ranges::any_of(
        layouts_, [&](Layout layout) { return without_layout(path, layout).has_value(); });
    std::vector<Reply> replies;
    for (const Layout layout : layouts_) {
      const std::optional<std::string> own_path = without_layout(path, layout);
      if (names_layout && !own_path) continue;
      Plan moved = plan;
      moved.layout = layout;
      for (Reply& reply : ask({question, in_layout(question.input, plan, layout), &moved, layout,
                               own_path.value_or("")})) {
        const Answer answer = in_layout(std::move(reply.answer), moved, plan.layout);
        if (reply.paths.empty()) reply.paths.emplace_back();
        for (const std::string& own : reply.paths)
          add_reply(replies, with_layout(own, layout), answer);
      }
    }
    return replies;
  }

  std::vector<Reply> ask(const Request& request) {
    const bool is_first = !program_;
    const Seconds timeout =
        take_over_timing(kInquest + (is_first ? 2 * longest_start_ : Seconds()));
    if (is_first) {
      start(request);
    } else {
      program_->read_more(Deadline(Seconds(0)));
      reject_surplus("after its answer to the case before");
      program_->write(request_text(request, greeting_));
    }
    std::vector<Reply> replies;
    try {
      replies = AnswerReader(*program_, timeout, longest_answer(request))
                    .replies({request.input.type(), request.plan != nullptr, greeting_.is_binary});
    } catch (const BrokenDown& error) {
      if (!is_first || error.breakdown().kind != Breakdown::Kind::timeout || !was_holding_output())
        throw;
      throw BrokenDown(Breakdown::Kind::timeout,
                       fmt::format("{}, but wrote as soon as its input was closed: it must answer "
                                   "each line as it comes, and flush its output",
                                   error.what()));
    }
    // Or a second answer would be taken for that of the next case.
    if (!greeting_.is_binary) program_->settle();
    reject_surplus("after its answer");
    return replies;
  }

  /// Returns when the program's start-up is over and it has its first case.
  void start(const Request& request) {
    const Deadline usual_start(std::min(2 * start_up_, longest_start_));
    program_.emplace(command_);
    at_worker_end([this] {
      program_->close_input();
      program_->wait_for_exit(Deadline(kFarewell));
    });
    if (greets_) read_greeting(*program_, longest_start_);
    program_->write(request_text(request, greeting_));
    if (greets_) return;
    if (!program_->shows_life(Deadline(longest_start_))) {
      throw BrokenDown(Breakdown::Kind::timeout,
                       fmt::format("read no input in {} s", longest_start_.count()));
    }
    // A wrapper such as ssh reads at once, long before the program behind it is ready.
    if (program_->unread().empty()) program_->read_more(usual_start);
  }

  bool was_holding_output() {
    program_->close_input();
    return program_->read_more(Deadline(kFarewell)) == ChildProgram::Event::output;
  }

  void reject_surplus(std::string_view when) {
    if (const auto surplus = surplus_output(*program_)) {
      throw BrokenDown(Breakdown::Kind::protocol,
                       fmt::format("wrote {} {}; a case gets one answer", *surplus, when));
    }
  }

  std::vector<std::string> command_;
  bool greets_;
  Greeting greeting_;
  std::vector<Layout> layouts_;
  Seconds start_up_;
  Seconds longest_start_;
  std::optional<ChildProgram> program_;
};

}  // namespace

std::unique_ptr<Implementation> program_target(std::vector<std::string> command, Manner manner,
                                               Seconds longest_start) {
  return std::make_unique<ProgramTarget>(std::move(command), std::move(manner), longest_start);
}

}  // namespace poolcheck
