#pragma once

#include <functional>
#include <string>

namespace poolcheck::native {

/// The result of `question`, worked out in a child process. That is how a target's host, which
/// must stay free of threads, can ask a runtime what it covers. Throws InputError if `question`
/// throws or the child dies.
std::string probe(const std::function<std::string()>& question);

}  // namespace poolcheck::native
