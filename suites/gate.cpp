#include "poolcheck/suites/gate.hpp"

namespace poolcheck {

Result run_gate(const Schedule& schedule, std::int64_t cases, const Targets& targets,
                const RunOptions& options) {
  const auto case_at = [&](std::int64_t number) {
    return StoredCase{schedule.at(number), "case " + std::to_string(number)};
  };
  Result result = run_cases({cases, case_at, batch_size_for(targets)}, targets, options);
  result.run.suite = "check";
  result.run.seed = schedule.seed();
  return result;
}

}  // namespace poolcheck
