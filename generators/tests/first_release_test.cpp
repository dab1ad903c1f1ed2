// Code as it was written for the first release, which must still compile and work.
#include <gtest/gtest.h>
#include <rapidcheck/Random.h>

#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/generators/draw.hpp"
#include "poolcheck/generators/situations.hpp"
#include "poolcheck/generators/tests/for_cases.hpp"

namespace poolcheck {
namespace {

TEST(FirstRelease, EachSituationSaysWhetherItOccurs) {
  for_cases({}, 40, [](const Case& question, std::int64_t /*index*/) {
    Expectation expectation(question);
    if (expectation.lowering().violation) return;
    const SituationSet found = situations_of(expectation);
    ASSERT_TRUE(found.any());
    for (const Situation& situation : situations()) {
      bool (*const occurs)(Expectation&) = situation.occurs;
      EXPECT_EQ(occurs(expectation), found[number_of(situation)]) << situation.name;
    }
  });
}

TEST(FirstRelease, ASituationOfOnesOwnNeedsOnlyOccurs) {
  const Situation three{.name = "three", .occurs = [](Expectation& expectation) {
                          return expectation.question().input.size() == 3;
                        }};
  for (const std::int64_t size : {2, 3}) {
    const Case question =
        make_case("onnx:22", "GlobalMaxPool", "", {1, 1, size}, std::vector<Number>(size));
    Expectation expectation(question);
    EXPECT_EQ(occurs_in(three, expectation), size == 3);
  }
}

TEST(FirstRelease, AStreamServesAsRapidChecksRandom) {
  Draw draw{rc::Random(7)};
  rc::Random first = draw.stream();
  rc::Random second = draw.stream();
  rc::Random again = Draw(rc::Random(7)).stream();
  const std::uint64_t number = first.next();
  EXPECT_EQ(number, again.next());
  EXPECT_NE(number, second.next());

  auto whole = draw.stream();
  auto part = whole.split();
  EXPECT_NE(part.next(), whole.next());
  EXPECT_LE(Draw(draw.stream()).between(1, 6), 6);
}

}  // namespace
}  // namespace poolcheck
