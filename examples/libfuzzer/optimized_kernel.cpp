// The Highway kernels, with a code path for each instruction set of this CPU.
#include <string>

#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/targets/plugin/kernel.hpp"

poolcheck::Kernel optimized_kernel() {
  using namespace poolcheck;
  Kernel kernel{.capabilities = R"({"layouts": ["planar", "channels-last"]})"};
  for (const optimized::InstructionSet instruction_set : optimized::instruction_sets()) {
    const auto run = [=](const Plan& plan, const void* input, void* output, void* indices) {
      optimized::Pool(plan, instruction_set).run(input, output, indices);
    };
    kernel.paths.push_back({std::string(instruction_set.name), run});
  }
  return kernel;
}
