#include "poolcheck/optimized/executor.hpp"

#include <algorithm>
#include <functional>

#include "poolcheck/optimized/kernels/invalid_flag.hpp"

namespace poolcheck::optimized {

Executor::Executor(const Plan& plan, const Settings& settings)
    : tiling_(plan, CacheSizes(settings),
              settings.threads != nullptr ? std::max(settings.threads->size(), 1) : 1),
      numbering_(plan.indices),
      threads_(settings.threads),
      exact_(pipeline_for(tiling_.arithmetic(), settings.instruction_set.id)) {
  scratch_.reserve(tiling_.threads());
  for (int share = 0; share < tiling_.threads(); ++share) scratch_.emplace_back(tiling_);
  prepare(settings.instruction_set.id);
}

Pipeline Executor::pipeline_for(const Arithmetic& arithmetic, std::int64_t target) const {
  return {tiling_, arithmetic, numbering_, target};
}

void Executor::use(std::int64_t target) {
  exact_ = pipeline_for(tiling_.arithmetic(), target);
  prepare(target);
}

void Executor::prepare(std::int64_t target) {
  const std::int64_t lanes = exact_.lane_count();
  for (Route& route : tiling_.routes()) {
    for (Pass& pass : route.passes) {
      if (pass.short_windows() == nullptr || pass.short_windows()->lane_count == lanes) continue;
      if (auto* slide = std::get_if<Slide>(&pass.table)) fit_to_vectors(*slide, lanes);
      if (auto* stencil = std::get_if<Stencil>(&pass.table)) fit_to_vectors(*stencil, lanes);
    }
  }
  quick_.reset();
  Arithmetic quick = tiling_.arithmetic();
  if (quick.operation != Arithmetic::Operation::maximum || quick.lane != ElementType::f32) return;
  quick.operation = Arithmetic::Operation::quick_maximum;
  quick_ = pipeline_for(quick, target);
  if (quick_->lane_count() == 0) quick_.reset();
}

void Executor::forget() {
  for (Scratch& scratch : scratch_) scratch.forget();
}

std::size_t Executor::scratch_bytes() const { return scratch_.size() * scratch_.front().bytes(); }

void Executor::run(Tensors tensors) const {
  if (tiling_.threads() == 1) return run_share(0, tensors);
  const auto task = [&](int share) { run_share(share, tensors); };
  // A function that holds only a reference allocates nothing.
  threads_->run(tiling_.threads(), std::cref(task));
}

void Executor::run_share(int share, Tensors tensors) const {
  const Scratch& scratch = scratch_[share];

  Tiling::Tiles tiles = tiling_.share(share);
  if (quick_) {
    // The tile with the first NaN is done again. Where there is one there are usually more, so the
    // rest are not tried.
    [[maybe_unused]] const InvalidFlag flag;
    for (; !tiles.empty(); tiles.pop_front()) {
      quick_->run(tiles.front(), tensors, scratch);
      if (InvalidFlag::is_raised()) break;
    }
  }
  for (; !tiles.empty(); tiles.pop_front()) exact_.run(tiles.front(), tensors, scratch);
}

}  // namespace poolcheck::optimized
