#include <dlfcn.h>
#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>
#include <optional>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/targets/native_runtimes/messages.hpp"
#include "poolcheck/targets/native_runtimes/native_runtimes.hpp"
#include "poolcheck/targets/native_runtimes/probe.hpp"
#include "poolcheck/targets/native_runtimes/shared_library.hpp"

namespace poolcheck::native {
namespace {

constexpr LibraryName kMadeUp{"madeup", "libmadeup", "POOLCHECK_MADEUP"};

TEST(LibrarySearch, TakesAFileOrTheFolderOfAReleaseOrAWheel) {
  for (const std::string name :
       {"libmadeup.so", "lib/libmadeup.so.1", "madeup/capi/libmadeup.so.1.2",
        "libs/libmadeup.so.2640", "runtime/lib/intel64/libmadeup.so"}) {
    const ScratchFolder folder;
    const auto file = folder.write(name, "");
    EXPECT_EQ(find_library(kMadeUp, folder.path()), file);
    EXPECT_EQ(find_library(kMadeUp, file), file);
  }
}

TEST(LibrarySearch, PrefersThePlainNameAndThenTheHighestVersion) {
  const ScratchFolder folder;
  for (const char* name : {"libmadeup.so.1.9", "libmadeup.so.2.debug", "libmadeup_extra.so"})
    folder.write(name, "");
  const auto newest = folder.write("libmadeup.so.1.10", "");
  EXPECT_EQ(library_in(folder.path(), "libmadeup"), newest);
  const auto plain = folder.write("libmadeup.so", "");
  EXPECT_EQ(library_in(folder.path(), "libmadeup"), plain);
}

TEST(LibrarySearch, TriesTheUsualPlacesInOrder) {
  const ScratchFolder folder;
  const auto python = folder.write("the python", "#!/bin/sh\necho \"${0%/*}/site\"\n");
  std::filesystem::permissions(python, std::filesystem::perms::owner_all);
  const ScopedVariable interpreter("POOLCHECK_PYTHON", python);
  const ScopedVariable conda("CONDA_PREFIX", folder.path() / "conda");
  const ScopedVariable loader("LD_LIBRARY_PATH", "/nowhere:" + (folder.path() / "loader").string());
  EXPECT_TRUE(contains(input_error_of([] { find_library(kMadeUp, ""); }),
                       "install it, or name it as madeup:PATH or in POOLCHECK_MADEUP"));
  for (const char* name :
       {"site/madeup/libs/libmadeup.so.1", "conda/lib/libmadeup.so", "loader/libmadeup.so.3"}) {
    const auto file = folder.write(name, "");
    EXPECT_EQ(find_library(kMadeUp, ""), file);
  }
  const auto chosen = folder.write("chosen/libmadeup.so", "");
  const ScopedVariable variable(kMadeUp.variable, chosen.parent_path());
  EXPECT_EQ(find_library(kMadeUp, ""), chosen);
}

TEST(LibrarySearch, AsksTheLoaderToo) {
  const auto found = find_library({"madeup", "libgcc_s", kMadeUp.variable}, "");
  EXPECT_TRUE(found.is_absolute() && std::filesystem::exists(found)) << found;
}

TEST(LibrarySearch, DoesNotPassOverAWrongVariable) {
  const ScopedVariable variable(kMadeUp.variable, "/nowhere");
  EXPECT_EQ(input_error_of([] { find_library(kMadeUp, ""); }),
            "POOLCHECK_MADEUP: '/nowhere': No such file or directory");
}

TEST(WrongPath, IsAnErrorThatNamesTheCause) {
  const ScratchFolder folder;
  const auto text = folder.write("notes.txt", std::string(200, 'x'));
  Dl_info other{};
  ASSERT_NE(::dladdr(SharedLibrary("libm.so.6")["cos"].address, &other), 0);
  for (const auto load : {load_onnxruntime, load_openvino}) {
    const auto error = [&](const std::string& path) { return input_error_of([&] { load(path); }); };
    EXPECT_TRUE(contains(error(folder.path() / "missing"), "missing': No such file or directory"));
    EXPECT_TRUE(contains(error(folder.path()), "there is no libo"));
    EXPECT_TRUE(contains(error(text), "cannot load " + text.string()));
    EXPECT_TRUE(contains(error(other.dli_fname), "libm.so.6 has no function"));
  }
}

TEST(SharedLibrary, TellsWhatIsLoaded) {
  EXPECT_TRUE(is_loaded("libm.so.6"));
  EXPECT_FALSE(is_loaded("libmadeup.so"));
}

TEST(Probe, KeepsTheQuestionOutOfThisProcess) {
  int calls = 0;
  EXPECT_EQ(probe([&] { return std::string(100'000, '0' + ++calls); }), std::string(100'000, '1'));
  EXPECT_EQ(calls, 0);
}

TEST(Probe, SaysHowItFailed) {
  const auto error = [](std::string (*question)()) {
    return input_error_of([&] { probe(question); });
  };
  EXPECT_EQ(error([]() -> std::string { throw std::runtime_error("no plugin"); }), "no plugin");
  EXPECT_TRUE(contains(error([] { return std::to_string(std::raise(SIGKILL)); }), "signal 9"));
  EXPECT_TRUE(contains(error([]() -> std::string { std::_Exit(3); }), "status 3"));
}

TEST(Messages, KeepTheReasonOnly) {
  EXPECT_EQ(brief_onnxruntime_message("Setting up: /src/a.h:7 f(int) x < k was false. Too wide.\n"),
            "Too wide.");
  EXPECT_EQ(brief_onnxruntime_message("Running. Status Message: a.cc:3 Bad rank"), "Bad rank");
  EXPECT_EQ(brief_onnxruntime_message("/src/a.h:7 f() k > 0 was false. \n"),
            "f() k > 0 was false.");
  EXPECT_EQ(brief_onnxruntime_message(
                "/src/a.h:7 void onnxruntime::A::f(g<int(int)>, int) const Opset 29 (new) is not."),
            "Opset 29 (new) is not.");
  EXPECT_EQ(brief_onnxruntime_message("a.cc:3 No kernel for Pool(22) here"),
            "No kernel for Pool(22) here");
  EXPECT_EQ(brief_openvino_message("Exception from a.cpp:1:\nCheck 'k' failed at b.hpp:2:\n"
                                   "While validating node 'pool':\nToo wide.\nk=3\n\n"),
            "Too wide. k=3");
  EXPECT_EQ(brief_openvino_message("Exception from a.cpp:1:\nCheck 'k' failed at b.hpp:2\n"),
            "Check 'k' failed");
}

}  // namespace
}  // namespace poolcheck::native
