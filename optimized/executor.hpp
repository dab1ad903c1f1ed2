#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "poolcheck/core/plan.hpp"
#include "poolcheck/optimized/pipeline.hpp"
#include "poolcheck/optimized/planning/tiling.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/optimized/scratch.hpp"
#include "poolcheck/optimized/thread_pool.hpp"

namespace poolcheck::optimized {

/// Shares the tiles of a plan among threads, and gives each to the quickest pipeline that is right.
class Executor {
 public:
  /// The plan is valid and has some output.
  Executor(const Plan& plan, const Settings& settings);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor() = default;

  /// Picks the kernels of a Highway target, and rebuilds what depends on their vector length.
  void use(std::int64_t target);
  /// Overwrites the scratch memory.
  void forget();
  std::size_t scratch_bytes() const;

  void run(Tensors tensors) const;

 private:
  Pipeline pipeline_for(const Arithmetic& arithmetic, std::int64_t target) const;
  void prepare(std::int64_t target);
  void run_share(int share, Tensors tensors) const;

  Tiling tiling_;
  std::optional<IndexNumbering> numbering_;
  ThreadPool* threads_;
  std::vector<Scratch> scratch_;  ///< One for each share.
  Pipeline exact_;
  std::optional<Pipeline> quick_;
};

}  // namespace poolcheck::optimized
