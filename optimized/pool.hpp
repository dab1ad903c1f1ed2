#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/plan.hpp"
#include "poolcheck/core/tensor.hpp"

namespace poolcheck::optimized {

struct InstructionSet {
  std::string_view name;  ///< As Highway spells it.
  std::int64_t id;

  bool operator==(const InstructionSet&) const = default;
};

/// Those that are compiled in and that this CPU supports, best first.
const std::vector<InstructionSet>& instruction_sets();

class Executor;
class ThreadPool;

/// The size of tensors that this processor's last cache is likely to hold.
std::int64_t default_prefetch_bytes();

struct Settings {
  InstructionSet instruction_set = instruction_sets().front();
  /// Shares the work, if there is enough of it to gain (thread_pool.hpp). It must outlive the Pool.
  ThreadPool* threads = nullptr;
  /// The first-level data cache of a core, which sets the size of a tile.
  std::int64_t cache_bytes = std::int64_t{32} << 10;
  /// Larger tensors are fetched ahead, which slows those that a cache holds.
  std::int64_t prefetch_bytes = default_prefetch_bytes();
};

/// A plan made ready to run: its tables are built and its scratch memory is allocated.
class Pool {
 public:
  /// Uses the best instruction set.
  explicit Pool(const Plan& plan);
  /// Throws std::invalid_argument if the plan is malformed, if it is an Lp pool of integers or with
  /// a p that is not finite, or if `instruction_set` is not one of instruction_sets().
  Pool(const Plan& plan, InstructionSet instruction_set);
  /// Also throws std::invalid_argument if `settings.cache_bytes` is below 1.
  static Pool with(const Settings& settings, const Plan& plan);
  Pool(Pool&&) noexcept;
  Pool& operator=(Pool&&) noexcept;
  ~Pool();

  /// Changes to another of instruction_sets(), and keeps the tables that do not depend on it.
  /// Nothing that the earlier kernels computed stays behind.
  void use(InstructionSet instruction_set);

  /// The buffers are dense, aligned for their elements, and do not overlap. `indices` is null
  /// unless the plan asks for them. Allocates nothing. A Pool serves one caller at a time.
  void run(const void* input, void* output, void* indices);

  /// The memory that it holds for partial results.
  std::size_t scratch_bytes() const;

 private:
  Pool();

  std::unique_ptr<Executor> executor_;  ///< Null if the output is empty.
};

/// Prepares and runs once. Also throws std::invalid_argument if `input` does not match the plan.
Outputs pool(const Plan& plan, const Tensor& input, InstructionSet instruction_set);

}  // namespace poolcheck::optimized
