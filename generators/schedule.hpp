#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/generators/selection.hpp"

namespace poolcheck {

/// Where, within a selection, the cases are spent.
struct Focus {
  /// Each case is one that some target declares. No target stands for everything.
  std::vector<Capabilities> targets;
  /// Adds a few cases with sizes above 2^24.
  bool large = false;
};

/// The cases of a gate. Each is a function of the selection, the focus, the seed and its index.
/// A schedule is cheap to copy, and safe to use from several threads.
class Schedule {
 public:
  /// Throws InputError if the selection is wrong or empty, or no target declares a case of it.
  Schedule(const Selection& selection, std::uint64_t seed, const Focus& focus = {});

  /// Each `attempt` above 0 gives another case of the same operator version, as valid and with the
  /// same emphasis, for a fuzzer to choose from. None of those is one of --large.
  Case at(std::int64_t index, std::uint64_t attempt = 0) const;
  std::uint64_t seed() const { return seed_; }

  /// The operator versions that get cases, each with the opset and the types that it gets them in.
  const std::vector<Subject>& subjects() const;

 private:
  struct Round;
  friend Case case_from_bytes(std::span<const std::uint8_t> bytes, const Schedule& schedule);

  std::uint64_t seed_;
  std::shared_ptr<const Round> round_;
};

/// A case of the schedule's selection and targets, whatever its seed. Any bytes give one, and a
/// small change to them mostly changes one part of it.
Case case_from_bytes(std::span<const std::uint8_t> bytes, const Schedule& schedule);

/// Short sentences on what is selected, but not declared by the target.
std::vector<std::string> left_out(const Selection& selection, const Capabilities& target);

}  // namespace poolcheck
