#include "poolcheck/suites/replay.hpp"

#include <gtest/gtest.h>

#include "poolcheck/core/tests/support.hpp"

namespace poolcheck {
namespace {

TEST(StreamedReplay, HoldsFewCasesInMemoryAndGivesAllBack) {
  constexpr int kCount = 9000;
  std::string lines;
  for (int number = 0; number < kCount; ++number) {
    const std::string value = std::to_string(number);
    lines.append(R"({"name":"n)")
        .append(value)
        .append(R"(","opset":"tract","op":"GlobalMaxPool",)");
    if (number % 3 == 1) lines += R"("expected":{"output":{"data":[[[NaN]]]}},)";
    if (number % 3 == 2) lines += R"("expected":{"invalid":"why"},)";
    lines.append(R"("input":{"dtype":"f32","data":[[[)").append(value).append("]]]}}\n");
  }
  const ScratchFolder folder;
  const std::filesystem::path file = folder.write("c.jsonl", lines);
  const Replay whole = load_replay({file}, {}, {});
  const Replay streamed = stream_replay({file}, {}, {}, refuse_bad_case);
  EXPECT_LT(std::ssize(streamed.cases), kCount - 100);
  ASSERT_EQ(streamed.size(), kCount);
  for (int number = 0; number < kCount; ++number) {
    ASSERT_TRUE(streamed.at(number).value == whole.cases.at(number).value) << number;
    ASSERT_EQ(streamed.at(number).place, whole.cases[number].place);
  }
}

}  // namespace
}  // namespace poolcheck
