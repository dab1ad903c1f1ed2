#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>

#include "poolcheck/core/version.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/optimized/thread_pool.hpp"

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/targets/adapters.hpp"
#include "poolcheck/targets/layouts.hpp"
#include "poolcheck/targets/small_tiles.hpp"

namespace poolcheck {
namespace {

/// Takes the shares in falling order, so that a write into a later one shows.
class SharesInTurn : public optimized::ThreadPool {
 public:
  int size() const override { return kSmallShares; }
  void run(int count, const std::function<void(int)>& task) override {
    while (count > 0) task(--count);
  }
};

/// For each instruction set.
std::vector<std::string> path_names(const std::vector<optimized::InstructionSet>& instruction_sets,
                                    Layout layout, std::string_view suffix) {
  std::vector<std::string> names;
  names.reserve(instruction_sets.size());
  for (const auto instruction_set : instruction_sets) {
    names.push_back(
        std::string(instruction_set.name).append(" ").append(name(layout)).append(suffix));
  }
  return names;
}

/// Overwrites the outputs first, so that one path cannot pass on what another left there.
void run_into(optimized::Pool& pool, const Tensor& input, Outputs& outputs) {
  constexpr std::byte kUnwritten{0x45};
  std::ranges::fill(outputs.output.bytes(), kUnwritten);
  if (outputs.indices) std::ranges::fill(outputs.indices->bytes(), kUnwritten);
  pool.run(input.bytes().data(), outputs.output.bytes().data(),
           outputs.indices ? outputs.indices->bytes().data() : nullptr);
}

Outputs outputs_for(const Plan& plan) {
  Outputs outputs{Tensor(plan.type, output_shape(plan))};
  if (plan.indices) outputs.indices.emplace(plan.indices->type, outputs.output.shape());
  return outputs;
}

class Optimized : public Implementation {
 public:
  explicit Optimized(std::vector<optimized::InstructionSet> instruction_sets)
      : instruction_sets_(std::move(instruction_sets)) {
    for (const Layout layout : {Layout::planar, Layout::channels_last}) {
      paths_[layout] = path_names(instruction_sets_, layout, "");
      tiled_paths_[layout] = path_names(instruction_sets_, layout, " in small tiles");
    }
  }

  std::string version() const override { return std::string(poolcheck::version()); }

  std::vector<Reply> run(const Case& question) override {
    Lowering lowering = lower(question);
    if (lowering.violation) return {{{}, Invalid{lowering.violation->why}}};
    Plan& plan = lowering.interpretations.front().plan;
    if (auto why = beyond_limits(plan)) return {{{}, Unsupported{std::move(*why)}}};

    std::vector<Reply> replies;
    const Layout own = plan.layout;
    const Layout other = own == Layout::planar ? Layout::channels_last : Layout::planar;
    add_paths(replies, plan, question.input, own);
    const Tensor other_input = in_layout(question.input, plan, other);
    plan.layout = other;
    add_paths(replies, plan, other_input, own);
    return replies;
  }

 private:
  void add_paths(std::vector<Reply>& replies, const Plan& plan, const Tensor& input,
                 Layout layout) {
    const optimized::InstructionSet first = instruction_sets_.front();
    add_paths(replies, {first}, paths_.at(plan.layout), plan, input, layout);
    const auto cache_bytes = small_cache_for(input);
    if (!cache_bytes) return;
    add_paths(replies, {first, &shares_, *cache_bytes, kSmallPrefetchBytes},
              tiled_paths_.at(plan.layout), plan, input, layout);
  }

  /// Runs every instruction set in the plan's layout, and adds their answers in `layout`.
  void add_paths(std::vector<Reply>& replies, const optimized::Settings& settings,
                 const std::vector<std::string>& paths, const Plan& plan, const Tensor& input,
                 Layout layout) const {
    auto pool = optimized::Pool::with(settings, plan);
    Outputs agreed = outputs_for(plan);
    Outputs outputs = paths.size() > 1 ? agreed : Outputs();
    run_into(pool, input, agreed);
    // Paths nearly always agree, so an answer is converted and filed once for each run of them.
    for (std::size_t first = 0, end = 1; first < paths.size(); ++end) {
      if (end < paths.size()) {
        pool.use(instruction_sets_[end]);
        run_into(pool, input, outputs);
        if (outputs == agreed) continue;
      }
      Answer answer = in_layout(std::move(agreed), plan, layout);
      auto reply = std::ranges::find(replies, answer, &Reply::answer);
      if (reply == replies.end()) reply = replies.insert(reply, Reply{{}, std::move(answer)});
      reply->paths.reserve(2 * paths.size());
      for (; first < end; ++first) reply->paths.push_back(paths[first]);
      if (end == paths.size()) return;
      agreed = outputs;
    }
  }

  std::vector<optimized::InstructionSet> instruction_sets_;
  std::map<Layout, std::vector<std::string>> paths_;
  std::map<Layout, std::vector<std::string>> tiled_paths_;
  SharesInTurn shares_;
};

}  // namespace

std::unique_ptr<Implementation> load_optimized(
    std::vector<optimized::InstructionSet> instruction_sets) {
  return std::make_unique<Optimized>(std::move(instruction_sets));
}

}  // namespace poolcheck
