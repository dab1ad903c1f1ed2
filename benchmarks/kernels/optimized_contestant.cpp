#include <memory>

#include "contestant.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/core/version.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/optimized/thread_pool.hpp"

namespace poolcheck::bench {
namespace {

optimized::InstructionSet instruction_set_named(const std::string& name) {
  std::vector<std::string> known;
  for (const optimized::InstructionSet& candidate : optimized::instruction_sets()) {
    if (name.empty() || lower_case(candidate.name) == lower_case(name)) return candidate;
    known.emplace_back(candidate.name);
  }
  throw InputError(unknown_name("instruction set", name, known));
}

Prepared prepare_pool(const Problem& problem, optimized::InstructionSet instruction_set,
                      int threads) {
  const std::shared_ptr workers = optimized::make_thread_pool(threads);
  const auto pool = std::make_shared<optimized::Pool>(
      optimized::Pool::with({instruction_set, workers.get()}, problem.plan()));
  return {[workers, pool, input = problem.input().data(), output = problem.output().data(),
           indices = problem.indices().data()] { pool->run(input, output, indices); }};
}

}  // namespace

Contestant optimized_contestant(const std::string& instruction_set) {
  const optimized::InstructionSet chosen = instruction_set_named(instruction_set);
  const std::string name(chosen.name);
  return {"optimized", Role::subject, std::string(version()) + " " + name,
          [=](const Problem& problem, int threads) -> std::vector<Form> {
            return {{name, [=, &problem] { return prepare_pool(problem, chosen, threads); }}};
          }};
}

}  // namespace poolcheck::bench
