#include "poolcheck/targets/plugin/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/json.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/targets/layouts.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/plugin/examination.hpp"
#include "poolcheck/targets/plugin/guarded_call.hpp"

namespace poolcheck {
namespace {

constexpr std::size_t kWidestAlignment = 4096;
constexpr std::size_t kMostReadablePastEnd = 65536;

bool takes_plan(const CodePath& path) { return std::holds_alternative<CodePath::OnPlan>(path.run); }
bool is_unguarded(const CodePath& path) {
  return std::holds_alternative<CodePath::OnCase>(path.run);
}

void check_description(const Kernel& kernel, const Capabilities& declared) {
  if (kernel.paths.empty()) throw InputError("the kernel has no code path");
  for (const CodePath& path : kernel.paths) {
    if (std::ranges::count(kernel.paths, path.name, &CodePath::name) > 1)
      throw InputError("two code paths have the name " + in_quotes(path.name));
    if (!std::visit([](const auto& run) { return static_cast<bool>(run); }, path.run))
      throw InputError(fmt::format("the code path {} has no function", in_quotes(path.name)));
    if (is_unguarded(path) && declared.layouts.size() > 1) {
      throw InputError(
          "a function of the Case alone cannot tell two layouts apart; take CaseBuffers too");
    }
  }
  if (std::popcount(kernel.alignment) > 1 || kernel.alignment > kWidestAlignment) {
    throw InputError(fmt::format("alignment must be a power of two up to {}, not {}",
                                 kWidestAlignment, kernel.alignment));
  }
  if (kernel.readable_past_end > kMostReadablePastEnd) {
    throw InputError(fmt::format("readable_past_end must be at most {}, not {}",
                                 kMostReadablePastEnd, kernel.readable_past_end));
  }
}

/// An invalid case has no plan to tell its layout.
Layout spelt_layout(const Case& question) {
  const auto format = question.attributes.find("format");
  const bool says_nhwc = format != question.attributes.end() &&
                         std::ranges::any_of(format->second.items, [](const Scalar& item) {
                           const auto* text = std::get_if<std::string>(&item);
                           return text != nullptr && lower_case(*text) == "nhwc";
                         });
  return says_nhwc ? Layout::channels_last : Layout::planar;
}

class KernelTarget : public Implementation {
 public:
  explicit KernelTarget(Kernel kernel)
      : kernel_(std::move(kernel)),
        declared_(parse_capabilities(kernel_.capabilities, "its capabilities")),
        buffers_(plugin::buffers_for(kernel_)) {
    check_description(kernel_, declared_);
    // They have no plan, and no axis that is known to be the channels. Refusing them on the
    // kernel's behalf would count as passes.
    if (std::ranges::all_of(kernel_.paths, takes_plan) || !takes(Layout::planar)) {
      Json json = declared_.text.empty() ? Json::object() : Json::parse(declared_.text);
      json["invalid_cases"] = false;
      kernel_.capabilities = to_text(json);
    }
  }

  std::string version() const override {
    return kernel_.version.empty() ? "unversioned" : kernel_.version;
  }
  std::string capabilities() const override { return kernel_.capabilities; }

  std::vector<Reply> run(const Case& question) override {
    // A kernel may rely on its declaration to index its arrays, whoever is asking.
    Expectation expectation(question);
    if (!declared_.includes(expectation))
      return {{{}, Unsupported{"the case is outside its capabilities"}}};
    const Lowering& lowering = expectation.lowering();
    std::vector<Reply> replies;
    if (lowering.violation) {
      const Layout layout = spelt_layout(question);
      if (takes(layout)) run_paths({question, nullptr, layout}, layout, replies);
      if (replies.empty()) return {{{}, Invalid{lowering.violation->why}}};
      return replies;
    }
    const Plan& plan = lowering.plan();
    if (auto why = beyond_limits(plan)) return {{{}, Unsupported{std::move(*why)}}};
    if (takes(plan.layout)) run_paths({question, &plan, plan.layout}, plan.layout, replies);
    for (const Layout layout : declared_.layouts) {
      if (layout == plan.layout) continue;
      Plan other_plan = plan;
      other_plan.layout = layout;
      const Case other{question.opset, question.op, question.attributes, question.indices,
                       in_layout(question.input, plan, layout)};
      run_paths({other, &other_plan, layout}, plan.layout, replies);
    }
    return replies;
  }

 private:
  bool takes(Layout layout) const {
    return declared_.layouts.empty() || std::ranges::count(declared_.layouts, layout) > 0;
  }

  /// Adds the answers in `own_layout`, that of the case. A path may leave the case to the others.
  void run_paths(const plugin::Task& task, Layout own_layout, std::vector<Reply>& replies) {
    std::optional<Reply> declined;
    bool is_covered = false;
    for (const CodePath& path : kernel_.paths) {
      // A channels-last case says so in its attributes, which a planar input would contradict.
      const bool is_contradicted = own_layout == Layout::channels_last && task.layout != own_layout;
      if (takes_plan(path) ? task.plan == nullptr : is_contradicted) continue;
      const std::string label = label_of(path, task.layout);
      for (Answer& answer : answers_of(path, label, task)) {
        if (std::holds_alternative<Unsupported>(answer)) {
          if (!declined) declined = {{label}, std::move(answer)};
          continue;
        }
        is_covered = true;
        if (task.plan != nullptr) answer = in_layout(std::move(answer), *task.plan, own_layout);
        add_reply(replies, label, std::move(answer));
      }
    }
    if (declined && !is_covered) replies.push_back(std::move(*declined));
  }

  std::vector<Answer> answers_of(const CodePath& path, const std::string& label,
                                 const plugin::Task& task) {
    const auto call = [&](const plugin::Placement& placement) {
      return plugin::guarded_call(path, task, buffers_, placement);
    };
    try {
      return is_unguarded(path) ? std::vector{call({})} : plugin::examine(call);
    } catch (const BrokenDown& broken) {
      Breakdown breakdown = broken.breakdown();
      breakdown.what += fmt::format(" (code path {})", in_quotes(label));
      throw BrokenDown(breakdown);
    }
  }

  /// "avx2 channels-last", as `optimized` names its paths.
  static std::string label_of(const CodePath& path, Layout layout) {
    return (path.name.empty() ? "" : path.name + " ") + std::string(name(layout));
  }

  Kernel kernel_;
  Capabilities declared_;
  plugin::GuardedBuffers buffers_;
};

}  // namespace

std::unique_ptr<Implementation> load_kernel(Kernel kernel) {
  return std::make_unique<KernelTarget>(std::move(kernel));
}

}  // namespace poolcheck
