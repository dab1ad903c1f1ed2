#include "poolcheck/targets/worker_context.hpp"

#include <cstdlib>
#include <limits>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {

Seconds longest_start(Seconds usual) {
  const char* text = std::getenv("POOLCHECK_START_TIMEOUT");
  if (text == nullptr || *text == '\0') return usual;
  const double seconds = parse_whole<double>(text).value_or(0);
  if (seconds > 0) return Seconds(seconds);
  throw InputError("POOLCHECK_START_TIMEOUT must be a positive number of seconds, not " +
                   in_quotes(text));
}

Seconds take_over_timing(Seconds extra) {
  const auto& extend = WorkerContext::of_this_process().extend_timeout;
  return extend ? extend(extra) : Seconds(std::numeric_limits<double>::infinity());
}

void at_worker_end(std::function<void()> farewell) {
  WorkerContext::of_this_process().farewell = std::move(farewell);
}

void promise_silence() { WorkerContext::of_this_process().is_silent = true; }

WorkerContext& WorkerContext::of_this_process() {
  static WorkerContext context;
  return context;
}

}  // namespace poolcheck
