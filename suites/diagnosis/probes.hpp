#pragma once

#include <cstdint>
#include <optional>

#include "poolcheck/generators/schedule.hpp"

// Cases near a failure, on which a cause is tried. Each depends only on the failure and a number.
namespace poolcheck {

/// Ordinary values: finite, distinct and of moderate size. Their signs and digits go by `number`.
Case with_plain_values(Case example, std::int64_t number);

/// The example's own values, in other places and among ordinary ones, as the cause may need them.
Case with_moved_values(Case example, std::int64_t number);

/// Other values in the same order, with NaN and the infinities where they were. For floats.
Case with_shifted_values(Case example, std::int64_t number);

/// A slightly longer input, which the windows meet differently at its end. It may be invalid.
Case with_other_sizes(Case example, const Plan& plan, std::int64_t number);

/// Slightly other windows, channels or attributes over a longer input, with ordinary values. The
/// case is valid, and so is the result, if there is one.
std::optional<Case> with_other_windows(const Case& example, const Plan& plan, std::int64_t number);

/// Cases that owe nothing to the failure. Nothing if the target declares none of the selection.
std::optional<Schedule> probe_schedule(const Selection& selection, const Capabilities& target);

/// A valid case that differs from an invalid one in one respect or, failing that, any small valid
/// case of its operator.
std::optional<Case> valid_neighbour(const Case& invalid, const Capabilities& target);

}  // namespace poolcheck
