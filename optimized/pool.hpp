#pragma once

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

class Pipeline;

/// A plan made ready to run: its tables are built and its scratch memory is allocated.
class Pool {
 public:
  /// Uses the best instruction set.
  explicit Pool(const Plan& plan);
  /// Throws std::invalid_argument if the plan is malformed, if it is an Lp pool of integers or with
  /// a p that is not finite, or if `instruction_set` is not one of instruction_sets().
  Pool(const Plan& plan, InstructionSet instruction_set);
  Pool(Pool&&) noexcept;
  Pool& operator=(Pool&&) noexcept;
  ~Pool();

  /// Changes to another of instruction_sets(), and keeps the tables that do not depend on it.
  /// Nothing that the earlier kernels computed stays behind.
  void use(InstructionSet instruction_set);

  /// The buffers are dense, aligned for their elements, and do not overlap. `indices` is null
  /// unless the plan asks for them. Allocates nothing. A Pool serves one thread at a time.
  void run(const void* input, void* output, void* indices);

 private:
  std::unique_ptr<Pipeline> pipeline_;  ///< Null if the output is empty.
};

/// Prepares and runs once. Also throws std::invalid_argument if `input` does not match the plan.
Outputs pool(const Plan& plan, const Tensor& input, InstructionSet instruction_set);

}  // namespace poolcheck::optimized
