#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

// What Linux says about other processes, and how to end them.
namespace poolcheck {

/// `root` and all that descend from it, parents first.
std::vector<pid_t> process_tree(pid_t root);
/// The same without a look at every process, where the kernel allows. It may miss one whose sibling
/// is ending.
std::vector<pid_t> likely_process_tree(pid_t root);

void kill_descendants(pid_t root);

/// Kills a child with its descendants and any process group that it leads, and returns its wait
/// status. One that is already on its way out keeps its own.
int kill_and_reap(pid_t child);

/// "exited with status 3"
std::string describe_ending(int wait_status);

/// Whether its main thread is on a CPU, or waiting for one.
bool is_running(pid_t process);
bool has_ended(pid_t process);

/// Resident bytes that no file backs.
std::int64_t anonymous_memory(pid_t process);

}  // namespace poolcheck
