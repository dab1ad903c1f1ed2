#pragma once

#include <gtest/gtest.h>

#include "poolcheck/generators/schedule.hpp"

namespace poolcheck {

/// Visits the first cases of seed 1, until the test fails.
template <class Visit>
void for_cases(const Selection& selection, std::int64_t count, Visit visit,
               const Focus& focus = {}) {
  const Schedule schedule(selection, 1, focus);
  for (std::int64_t index = 0; index < count && !testing::Test::HasFailure(); ++index)
    visit(schedule.at(index), index);
}

}  // namespace poolcheck
