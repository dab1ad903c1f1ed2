#include <memory>

#include "contestant.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/core/version.hpp"
#include "poolcheck/optimized/pool.hpp"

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
  if (threads > 1) throw CannotRun("it runs on one thread");
  const auto pool = std::make_shared<optimized::Pool>(problem.plan(), instruction_set);
  return {[pool, input = problem.input().data(), output = problem.output().data(),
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
