#pragma once

#include <string>
#include <vector>

#include "contestant.hpp"

namespace poolcheck::bench {

/// Of one contestant on one problem, with one number of threads.
struct Timing {
  enum class Status { right, cannot_run, wrong };

  const Contestant* contestant = nullptr;
  int threads = 1;
  Status status = Status::cannot_run;
  /// The fastest form, or what went wrong.
  std::string note;
  /// The median seconds of a call in each turn of that form. Empty if nothing was timed.
  std::vector<double> turns;
};

/// Checks the answer of every form, and then times those that are right in turns, so that the
/// machine's changes of speed reach all alike. It takes about `seconds` for each number of threads,
/// and more where single calls are slow. With 0 seconds it only checks.
std::vector<Timing> race(const Problem& problem, const std::vector<Contestant>& contestants,
                         const std::vector<int>& thread_counts, double seconds);

/// Of at least one value.
double median(std::vector<double> values);

}  // namespace poolcheck::bench
