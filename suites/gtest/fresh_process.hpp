#pragma once

#include <functional>
#include <string>
#include <vector>

namespace poolcheck::gtest {

using Messages = std::vector<std::string>;

/// Runs `work`, which forks, for the current test.
///
/// A fork has only the calling thread, so it would wait for ever for a thread pool that an earlier
/// test started, or for a lock that one of its threads held. If there are other threads, the
/// program is therefore started again for this test alone, and `work` runs there.
Messages where_fork_is_safe(const std::function<Messages()>& work);

bool has_other_threads();

}  // namespace poolcheck::gtest
