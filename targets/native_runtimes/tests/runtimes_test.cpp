#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <regex>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/targets/native_runtimes/native_runtimes.hpp"
#include "poolcheck/targets/native_runtimes/onnxruntime_api.hpp"

namespace poolcheck::native {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// The outcome of SetUp when something is not installed.
void skip_unless_required(const std::string& why) {
  if (std::getenv("POOLCHECK_REQUIRE_RUNTIMES") != nullptr) FAIL() << why;
  GTEST_SKIP() << why;
}

class RealRuntime : public testing::Test {
 protected:
  /// With a `version`, any other is a reason to skip: the test is about a fault of that one.
  void load(const LibraryName& name, decltype(load_openvino) loader, const std::string& version) {
    try {
      library = find_library(name, "");
    } catch (const InputError& error) {
      return skip_unless_required(error.what());
    }
    const auto threads = [] {
      return std::ranges::distance(fs::directory_iterator("/proc/self/task"));
    };
    const auto before = threads();
    runtime = loader("");
    EXPECT_LE(threads(), before) << "loading must start no thread";
    if (!runtime->version().starts_with(version))
      GTEST_SKIP() << "known of " << version << ", and this is " << runtime->version();
  }

  /// The answer on which all paths agree.
  Answer answer(const Case& question) {
    const std::vector<Reply> replies = runtime->run(question);
    EXPECT_EQ(replies.size(), 1U) << to_text(question);
    return replies.at(0).answer;
  }

  std::vector<Number> values(const Case& question, const std::string& path) {
    return std::get<Outputs>(runtime->run_path(question, path).at(0).answer).output.values();
  }

  bool declares(const Case& question) {
    Expectation expectation(question);
    return parse_capabilities(runtime->capabilities(), "the runtime").includes(expectation);
  }

  void expect_maximum(Case question, ElementType type) {
    question.input = Tensor(type, {1, 2, 3}, {1, 3, 2, 6, 4, 5});
    EXPECT_TRUE(declares(question)) << to_text(question);
    Outputs expected{Tensor(type, {1, 2, 2}, {3, 3, 6, 5})};
    if (question.indices) expected.indices = Tensor(ElementType::i64, {1, 2, 2}, {1, 1, 3, 5});
    EXPECT_EQ(to_text(answer(question)), to_text(expected)) << to_text(question);
  }

  void expect_no_memory_of(const Case& first) {
    Case second = first;
    for (std::int64_t i = 0; i < second.input.size(); ++i) second.input.set(i, 100 - i);
    const std::vector<Reply> fresh = runtime->run(first);
    EXPECT_NE(runtime->run(second), fresh);
    EXPECT_EQ(runtime->run(first), fresh);
  }

  fs::path library;
  std::unique_ptr<Implementation> runtime;
};

class OnnxRuntimeTest : public RealRuntime {
  void SetUp() override { load(kOnnxRuntime, load_onnxruntime, ""); }
};
class OnnxRuntimeFault : public RealRuntime {
  void SetUp() override { load(kOnnxRuntime, load_onnxruntime, "1.24."); }
};
class OpenVinoTest : public RealRuntime {
  void SetUp() override { load(kOpenVino, load_openvino, ""); }
};
class OpenVinoFault : public RealRuntime {
  void SetUp() override { load(kOpenVino, load_openvino, "2026.4."); }
};

Case onnx_maximum(const std::string& more = "") {
  return make_case("onnx:12", "MaxPool", R"("kernel_shape": [2])" + more, {1, 1, 3}, {1, 3, 2});
}

Case ir_window(const std::string& opset, const std::string& op, const std::string& more) {
  return make_case(opset, op,
                   R"("kernel": [2], "strides": [1], "pads_begin": [0], "pads_end": [0])" + more,
                   {1, 1, 3}, {1, 3, 2});
}

/// The names of OrtApi's members, in order.
std::vector<std::string> functions_in(const std::string& header) {
  const std::regex declaration(R"(^\s*ORT_API2_STATUS\((\w+)|^\s*ORT_CLASS_RELEASE\((\w+)|)"
                               R"(^[^/*]*\*?\(ORT_API_CALL\* (\w+)\))");
  std::vector<std::string> names;
  std::istringstream lines(header.substr(header.find("struct OrtApi {")));
  for (std::string line; std::getline(lines, line) && line != "};";) {
    if (std::smatch match;
        line.find("ORT_") != std::string::npos && std::regex_search(line, match, declaration))
      names.push_back(match[2].matched ? "Release" + match.str(2) : match.str(1) + match.str(3));
  }
  return names;
}

/// The value of `member` in a C enumeration that gives no values itself.
int place_in(const std::string& header, const std::string& enumeration, const std::string& member) {
  const std::size_t start = header.find("typedef enum " + enumeration + " {");
  std::istringstream lines(header.substr(start, header.find(member + ",", start) - start));
  const std::regex enumerator(R"(^\s*ORT_\w+,)");
  int place = 0;
  for (std::string line; std::getline(lines, line);)
    place += std::regex_search(line, enumerator) ? 1 : 0;
  return place;
}

TEST_F(OnnxRuntimeTest, AgreesWithItsHeader) {
  std::ostringstream text;
  for (const char* folder : {"", "onnxruntime", "onnxruntime/core/session"}) {
    const fs::path file = library.parent_path() / "../include" / folder / "onnxruntime_c_api.h";
    if (text.view().empty() && fs::exists(file)) text << std::ifstream(file).rdbuf();
  }
  const std::string header = text.str();
  if (header.empty())
    return skip_unless_required("no header is installed with " + library.string());
  const std::vector<std::string> names = functions_in(header);
  const ort::Api api{[&](int number, const char* name) {
    EXPECT_EQ(names.at(number), name);
    return SharedLibrary::Symbol{};
  }};
  EXPECT_TRUE(contains(header, "ORT_DISABLE_ALL = " + std::to_string(ort::kNoOptimization)));
  EXPECT_TRUE(contains(header, "ORT_ENABLE_ALL = " + std::to_string(ort::kAllOptimizations)));
  EXPECT_EQ(place_in(header, "OrtLoggingLevel", "ORT_LOGGING_LEVEL_FATAL"), ort::kLogFatalOnly);
  EXPECT_EQ(place_in(header, "OrtErrorCode", "ORT_NOT_IMPLEMENTED"), ort::kNotImplemented);
}

TEST_F(OnnxRuntimeTest, RunsEachDeclaredTypeOnEveryPath) {
  using enum ElementType;
  EXPECT_TRUE(runtime->version().starts_with("1."));
  EXPECT_EQ(runtime->run(onnx_maximum()).at(0).paths,
            (Paths{"optimized static", "optimized dynamic", "unoptimized static",
                   "optimized static with-indices"}));
  for (const ElementType type : {f64, f32, f16, i8, u8}) {
    expect_maximum(onnx_maximum(), type);
    expect_maximum(with_indices(onnx_maximum()), type);
  }
}

TEST_F(OnnxRuntimeTest, DeclaresJustTheOpsetsThatItLoads) {
  Case question = onnx_maximum();
  const int newest = family_of(question.opset).newest_version;
  for (question.opset.version = 7; question.opset.version <= newest; ++question.opset.version) {
    EXPECT_EQ(declares(question), std::holds_alternative<Outputs>(answer(question)))
        << question.opset.version;
  }
}

TEST_F(OnnxRuntimeTest, RefusesInItsOwnWordsAndLogsNothing) {
  testing::internal::CaptureStderr();
  const Answer refusal = runtime->run(onnx_maximum(R"(, "colour": 1)")).at(0).answer;
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_TRUE(contains(std::get<Invalid>(refusal).why, "Unrecognized attribute: colour"));
  EXPECT_STREQ(std::getenv("ORT_DISABLE_TELEMETRY"), "1");
}

TEST_F(OnnxRuntimeTest, AnswersAlikeFromAKeptModel) {
  expect_no_memory_of(onnx_maximum(R"(, "auto_pad": "SAME_LOWER")"));
}

TEST_F(OnnxRuntimeFault, CrashesOnlyWithGraphOptimization) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Case question =
      make_case("onnx:12", "MaxPool",
                R"("kernel_shape": [2, 1], "dilations": [2, 1], "auto_pad": "SAME_UPPER")",
                {1, 16, 1, 1}, {});
  EXPECT_EQ(values(question, "unoptimized static"), std::vector<Number>());
  EXPECT_EXIT(runtime->run_path(question, "optimized static"), testing::KilledBySignal(SIGFPE), "");
}

TEST_F(OpenVinoTest, RunsEachDeclaredTypeOnEveryPath) {
  using enum ElementType;
  EXPECT_TRUE(runtime->version().starts_with("20"));
  const Case question = ir_window("openvino:8", "MaxPool", R"(, "dilations": [1])");
  EXPECT_EQ(runtime->run(question).at(0).paths,
            (Paths{"static", "dynamic", "static with-indices"}));
  expect_maximum(with_indices(question), f32);
  for (const ElementType type : {f16, bf16, i8, u8, i32})
    expect_maximum(ir_window("openvino:1", "MaxPool", ""), type);
}

TEST_F(OpenVinoTest, ImportsOnnx) {
  expect_maximum(with_indices(onnx_maximum()), ElementType::f32);
}

TEST_F(OpenVinoTest, LeavesOutAnImporterWhoseProtobufWouldClash) {
  const ScratchFolder folder;
  fs::create_symlink(library, folder.path() / "libopenvino_c.so");
  folder.write("libprotobuf.so.999", "");
  runtime = load_openvino(folder.path());
  EXPECT_TRUE(contains(runtime->version(), "(IR only"));
  EXPECT_FALSE(declares(onnx_maximum()));
  EXPECT_TRUE(contains(std::get<Unsupported>(answer(onnx_maximum())).why, "Protobuf"));
  expect_maximum(ir_window("openvino:1", "MaxPool", ""), ElementType::f32);
}

TEST_F(OpenVinoTest, ReadsAnAdaptiveSizeFromTheWeights) {
  const Case question =
      make_case("openvino:8", "AdaptiveAvgPool", R"("output_shape": [2])", {1, 1, 3}, {1, 3, 2});
  EXPECT_EQ(answer(question), Answer(Outputs{Tensor(ElementType::f32, {1, 1, 2}, {2, 2.5})}));
}

TEST_F(OpenVinoTest, ReportsAnErrorOfTheInferenceItself) {
  Case question = ir_window("openvino:1", "MaxPool", "");
  question.input = Tensor(ElementType::f32, {1, 1, 1});
  testing::internal::CaptureStderr();
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Answer refusal = runtime->run_path(question, "dynamic").at(0).answer;
    EXPECT_TRUE(contains(to_text(refusal), "larger than the data shape after padding"));
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(OpenVinoTest, AnswersAlikeFromAKeptModel) {
  expect_no_memory_of(onnx_maximum(R"(, "auto_pad": "SAME_LOWER")"));
}

TEST_F(OpenVinoFault, CrashesWithoutDilations) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(runtime->run(ir_window("openvino:16", "AvgPool", R"(, "exclude-pad": true)")),
              testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(OpenVinoFault, LosesPadsOnlyUnderDynamicShapes) {
  const Case question = with_indices(onnx_maximum(R"(, "auto_pad": "SAME_LOWER")"));
  EXPECT_EQ(values(question, "static"), (std::vector<Number>{1, 3, 3}));
  EXPECT_EQ(values(question, "dynamic"), (std::vector<Number>{3, 3, 2}));
}

}  // namespace
}  // namespace poolcheck::native
