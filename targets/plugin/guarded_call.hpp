#pragma once

#include <array>

#include "poolcheck/targets/plugin/guarded_buffer.hpp"
#include "poolcheck/targets/plugin/kernel.hpp"

namespace poolcheck::plugin {

/// A case as a code path gets it: the input and the plan are in `layout`.
struct Task {
  const Case& question;
  const Plan* plan;  ///< Null for an invalid case.
  Layout layout;
};

/// The input, the output and the indices.
using GuardedBuffers = std::array<GuardedBuffer, 3>;

GuardedBuffers buffers_for(const Kernel& kernel);

/// Calls `path` once. Throws BrokenDown if it reaches outside its buffers, writes to the input or
/// asks for outputs wrongly.
Answer guarded_call(const CodePath& path, const Task& task, GuardedBuffers& buffers,
                    const Placement& placement);

}  // namespace poolcheck::plugin
