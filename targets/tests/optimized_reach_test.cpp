#include <gtest/gtest.h>

#include "poolcheck/generators/tests/for_cases.hpp"
#include "poolcheck/optimized/pool.hpp"
#include "poolcheck/optimized/tests/ways.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/targets/small_tiles.hpp"

namespace poolcheck {
namespace {

TEST(Optimized, TheGateTakesEveryWayThroughTheKernels) {
  optimized::Ways ways;
  for_cases({}, 20'000, [&](const Case& question, std::int64_t /*index*/) {
    Lowering lowering = lower(question);
    if (lowering.violation) return;
    Plan& plan = lowering.interpretations.front().plan;
    for (const Layout layout : {Layout::planar, Layout::channels_last}) {
      plan.layout = layout;
      ways.add(plan, {}, 1);
      if (const auto bytes = small_cache_for(question.input))
        ways.add(plan, {.cache_bytes = *bytes, .prefetch_bytes = kSmallPrefetchBytes},
                 kSmallShares);
    }
  });
  EXPECT_EQ(ways.missed(), std::set<std::string>{});
}

}  // namespace
}  // namespace poolcheck
