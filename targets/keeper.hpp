#pragma once

#include <sys/types.h>

#include <functional>

namespace poolcheck {

/// Runs `body` in a child that leads a new process group, gets `last_signal` when the calling
/// thread ends, and never returns into the caller's code. Negative if there is no child.
pid_t fork_child(int last_signal, const std::function<void()>& body);

/// Runs `body` in a grandchild. The child between them, the keeper, runs none of a target's code.
/// It adopts every orphan below it, and kills all its descendants once `body` or the calling thread
/// has ended. `tidy` runs in the keeper, to close what only `body` should hold.
pid_t start_keeper(const std::function<void()>& body, const std::function<void()>& tidy);

/// Returns when the keeper's descendants have gone, with the wait status of its child.
int stop_keeper(pid_t keeper);

}  // namespace poolcheck
