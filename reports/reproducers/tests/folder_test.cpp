#include "poolcheck/reports/reproducers/folder.hpp"

#include <gtest/gtest.h>

#include <chrono>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/reports/reproducers/manifest.hpp"
#include "poolcheck/reports/tests/samples.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

class ReproducerFolder : public testing::Test {
 protected:
  ReproducerFolder() { write(); }
  void write() const { reports::write_reproducers(result, scratch.path()); }
  bool has(const std::string& file) const { return fs::exists(scratch.path() / file); }

  ScratchFolder scratch;
  Result result = failing_result();
  std::string first = "reproducers/a1b2c3/";
};

TEST_F(ReproducerFolder, GoesWithItsFinding) {
  ASSERT_TRUE(has(first + "onnx/test_data_set_0/input_0.pb"));
  result.findings.erase(result.findings.begin());
  write();
  EXPECT_FALSE(has(first));
  EXPECT_TRUE(has("reproducers/d4e5f6/reproduce.py"));
  result.findings.clear();
  write();
  EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST_F(ReproducerFolder, FollowsAChangeOfItsFinding) {
  result.findings[0].shrunk = result.findings[1].shrunk;
  write();
  EXPECT_TRUE(contains(scratch.read(first + "case.json"), "max_pool1d"));
  EXPECT_FALSE(has(first + "onnx"));
}

TEST_F(ReproducerFolder, IsNotWrittenAgainForNewCounts) {
  const fs::path manifest = scratch.path() / first / reports::kManifestFile;
  const fs::path file = scratch.path() / first / "case.json";
  const auto long_ago = fs::last_write_time(file) - std::chrono::hours(1);
  for (const fs::path& path : {manifest, file}) fs::last_write_time(path, long_ago);
  result.findings[0].count += 1000;
  write();
  EXPECT_TRUE(fs::last_write_time(manifest) == long_ago);

  fs::remove(scratch.path() / first / "replay.sh");
  write();
  EXPECT_TRUE(has(first + "replay.sh"));
  EXPECT_TRUE(fs::last_write_time(file) == long_ago);
}

TEST_F(ReproducerFolder, KeepsWhatAUserAddedOrEdited) {
  std::string edited = scratch.read(first + "reproduce_test.cpp");
  edited.back() = ' ';
  scratch.write(first + "reproduce_test.cpp", edited);
  scratch.write(first + "onnx/notes", "mine");
  scratch.write("reproducers/mine/case.json", "mine");
  fs::copy(scratch.path() / first, scratch.path() / "reproducers/copy");
  for (const char* message : {"one message", "another message"}) {
    result.findings[0].message = message;
    write();
    EXPECT_TRUE(contains(scratch.read(first + "reproduce_test.cpp.new"), message));
  }
  result.findings.clear();
  write();
  EXPECT_EQ(scratch.read(first + "reproduce_test.cpp"), edited);
  EXPECT_EQ(scratch.read(first + "onnx/notes"), "mine");
  EXPECT_EQ(scratch.read("reproducers/mine/case.json"), "mine");
  EXPECT_TRUE(has("reproducers/copy/case.json"));
  EXPECT_FALSE(has(first + "reproduce_test.cpp.new") || has(first + "onnx/model.onnx"));
}

TEST_F(ReproducerFolder, AManifestClaimsNothingOutsideItsFolder) {
  const fs::path mine = scratch.write("mine", "mine");
  const std::uint64_t sum = reports::checksum("mine");
  scratch.write(
      "reproducers/old/.poolcheck",
      reports::manifest_text({1, {{"../../mine", 4, sum}, {mine.string(), 4, sum}}}, "old"));
  write();
  EXPECT_EQ(scratch.read("mine"), "mine");
}

}  // namespace
}  // namespace poolcheck
