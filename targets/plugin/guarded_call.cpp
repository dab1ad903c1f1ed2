#include "poolcheck/targets/plugin/guarded_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <new>
#include <optional>

#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/plugin/fault_trap.hpp"

namespace poolcheck::plugin {
namespace {

/// Unless the plan has more than half as many.
constexpr std::int64_t kMostElementsGiven = std::int64_t{1} << 26;

class GuardedCall : public CaseBuffers {
 public:
  GuardedCall(const Task& task, GuardedBuffers& buffers, const Placement& placement)
      : task_(task),
        placement_(placement),
        input_(buffers[0].place_input(task.question.input, placement)),
        output_{buffers[1]},
        indices_{buffers[2]},
        trap_(buffers) {}

  Layout layout() const override { return task_.layout; }
  const void* input() const override { return input_; }
  void* output(ElementType type, const Shape& shape) override { return give(output_, type, shape); }
  void* indices(ElementType type, const Shape& shape) override {
    return give(indices_, type, shape);
  }

  Answer run(const CodePath& path) {
    std::exception_ptr thrown;
    try {
      trap_.run([&] { enter(path); });
    } catch (...) {
      thrown = std::current_exception();
    }
    // First, since whatever else went wrong may follow from it.
    if (const auto what = trespass())
      throw BrokenDown({Breakdown::Kind::memory, *what, "forbidden-access"});
    // A kernel may learn that a case is invalid by being denied a buffer.
    if (denial_ && (task_.plan != nullptr || !thrown)) throw BrokenDown(*denial_);
    if (thrown) std::rethrow_exception(thrown);
    if (!output_.is_given)
      throw BrokenDown(Breakdown::Kind::protocol, "returned without asking for an output");
    Outputs outputs{output_.buffer.contents()};
    if (indices_.is_given) outputs.indices = indices_.buffer.contents();
    return outputs;
  }

 private:
  struct Destination {
    GuardedBuffer& buffer;
    bool is_given = false;
  };

  void enter(const CodePath& path) {
    if (const auto* on_case = std::get_if<CodePath::OnCaseBuffers>(&path.run))
      return (*on_case)(task_.question, *this);
    const Plan& plan = *task_.plan;
    const Shape shape = output_shape(plan);
    void* values = output(plan.type, shape);
    void* positions = plan.indices ? indices(plan.indices->type, shape) : nullptr;
    if (!denial_) std::get<CodePath::OnPlan>(path.run)(plan, input_, values, positions);
  }

  /// Throws nothing, as C code may be calling.
  void* give(Destination& to, ElementType type, const Shape& shape) {
    const auto deny = [&](Breakdown::Kind kind, std::string_view why) {
      if (!denial_) {
        denial_ = {kind, fmt::format("asked for the {} in the shape {}, {}", to.buffer.name(),
                                     to_string(shape), why)};
      }
      trap_.expect_crash();
      return nullptr;
    };
    if (to.is_given) return deny(Breakdown::Kind::protocol, "though it already had that buffer");
    const auto count = element_count(shape);
    if (!count) return deny(Breakdown::Kind::protocol, "which no tensor has");
    if (*count > kMostElementsGiven &&
        (task_.plan == nullptr || *count / 2 > element_count(output_shape(*task_.plan))))
      return deny(Breakdown::Kind::memory, "which is far too large");
    try {
      void* data = to.buffer.place_output(type, shape, placement_);
      to.is_given = true;
      return data;
    } catch (const std::bad_alloc&) {
      return deny(Breakdown::Kind::memory, "for which there is no memory");
    }
  }

  std::optional<std::string> trespass() const {
    if (auto trapped = trap_.trespass()) return trapped;
    for (const Destination* each : {&output_, &indices_}) {
      if (!each->is_given) continue;
      if (const auto write = each->buffer.write_to_slack()) return each->buffer.describe(*write);
    }
    return std::nullopt;
  }

  const Task& task_;
  Placement placement_;
  const void* input_;
  Destination output_, indices_;
  std::optional<Breakdown> denial_;
  FaultTrap trap_;
};

}  // namespace

GuardedBuffers buffers_for(const Kernel& kernel) {
  const auto buffer = [&](std::string_view name) {
    return GuardedBuffer(name, kernel.alignment, kernel.readable_past_end);
  };
  return {buffer("input"), buffer("output"), buffer("indices")};
}

Answer guarded_call(const CodePath& path, const Task& task, GuardedBuffers& buffers,
                    const Placement& placement) {
  try {
    if (const auto* unguarded = std::get_if<CodePath::OnCase>(&path.run))
      return (*unguarded)(task.question);
    return GuardedCall(task, buffers, placement).run(path);
  } catch (const InvalidCase& refusal) {
    return Invalid{refusal.what()};
  } catch (const UnsupportedCase& refusal) {
    return Unsupported{refusal.what()};
  }
}

}  // namespace poolcheck::plugin
