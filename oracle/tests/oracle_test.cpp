#include "poolcheck/oracle/oracle.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_json.hpp"

// Each test is a process that has to load libtorch, so a test holds many cases.
namespace poolcheck {
namespace {

using Values = std::vector<Number>;
using Paths = std::vector<std::string>;
using enum ElementType;

constexpr Number kLowest = INT64_MIN;
constexpr Number kHighest = INT64_MAX;

/// One plane with one spatial axis.
Tensor row(const Values& values, ElementType type = f32) {
  return {type, {1, 1, std::ssize(values)}, values};
}

Case ask(const std::string& opset, const std::string& op, const std::string& attributes,
         Tensor input) {
  Case question =
      parse_case(R"({"opset": ")" + opset + R"(", "op": ")" + op + R"(", "attributes": {)" +
                 attributes + R"(}, "input": {"dtype": "f32", "shape": [0], "data": []}})");
  question.input = std::move(input);
  return question;
}

void expect(const Paths& paths, Case question, const Tensor& output,
            const std::optional<Tensor>& indices = std::nullopt) {
  question.indices = indices.has_value();
  SCOPED_TRACE(to_text(question));
  const auto replies = make_oracle()->run(question);
  ASSERT_EQ(replies.size(), 1U);
  EXPECT_EQ(replies[0].paths, paths);
  // As text, so that the sign of a NaN does not count.
  EXPECT_EQ(to_text(replies[0].answer), to_text(Answer(Outputs{output, indices})));
}

void expect_invalid(const Case& question, const std::string& reason) {
  SCOPED_TRACE(to_text(question));
  const Answer answer = make_oracle()->run(question).at(0).answer;
  ASSERT_TRUE(std::holds_alternative<Invalid>(answer)) << to_text(answer);
  const std::string& why = std::get<Invalid>(answer).why;
  EXPECT_NE(why.find(reason), std::string::npos) << why;
  EXPECT_EQ(why.find('\n'), std::string::npos) << why;
}

const Paths kNative{"native"};
const Paths kComposed{"composed"};

TEST(Oracle, Onnx) {
  const std::string ceil = R"("kernel_shape": [2], "strides": [2], "ceil_mode": 1)";
  expect(kNative,
         ask("onnx:22", "AveragePool", ceil + R"(, "count_include_pad": 1)", row({2, 4, 6}, bf16)),
         row({3, 6}, bf16));
  expect(kComposed, ask("onnx:18", "LpPool", ceil, row({3, -4, -2})), row({5, 2}));
  expect(kComposed, ask("onnx:22", "MaxPool", ceil + R"(, "pads": [0, 6])", row({1, 2, 3})),
         row({2, 3}));
  expect(kNative,
         ask("onnx:12", "MaxPool", R"("kernel_shape": [2, 2], "storage_order": 1)",
             {i8, {1, 2, 2, 2}, {1, 9, 2, 3, 1, 2, 8, 3}}),
         {i8, {1, 2, 1, 1}, {9, 8}}, Tensor(i64, {1, 2, 1, 1}, {2, 5}));

  // Padding never wins, and of two NaNs the later one does.
  const std::string lower = R"("kernel_shape": [2], "auto_pad": "SAME_LOWER")";
  expect(kComposed, ask("onnx:12", "MaxPool", lower, row({0, 0, 7}, u8)), row({0, 0, 7}, u8),
         row({0, 0, 2}, i64));
  expect(kComposed, ask("onnx:12", "MaxPool", lower, row({1, kNaN, kNaN})), row({1, kNaN, kNaN}),
         row({0, 1, 2}, i64));
  expect(kComposed,
         ask("onnx:12", "MaxPool", R"("kernel_shape": [2], "dilations": [2], "pads": [2, 0])",
             row({-kInfinity, -kInfinity})),
         row({-kInfinity, -kInfinity}), row({0, 1}, i64));

  expect(kComposed,
         ask("onnx:19", "AveragePool", R"("kernel_shape": [2], "dilations": [2], "pads": [3, 0])",
             row({2, 4, 8})),
         row({kNaN, 2, 4, 5}));
  expect(kComposed, ask("onnx:1", "GlobalAveragePool", "", {f64, {1, 1, 2, 1, 1, 2}, {1, 2, 3, 6}}),
         {f64, {1, 1, 1, 1, 1, 1}, {3}});
  expect(kComposed, ask("onnx:1", "GlobalLpPool", R"("p": 0.5)", row({4, -9})), row({25}));
  expect(kComposed, ask("onnx:22", "GlobalMaxPool", "", row({})), row({-kInfinity}));
  expect(kComposed, ask("onnx:22", "MaxPool", R"("kernel_shape": [3])", row({1, 2})), row({}));

  expect_invalid(ask("onnx:22", "MaxPool", R"("kernel_shape": [4])", row({1, 2})), "negative");
  expect_invalid(ask("onnx:9", "MaxPool", ceil, row({1, 2})), "ceil_mode");
  expect_invalid(ask("onnx:21", "MaxPool", ceil, row({1, 2}, bf16)), "type");
  expect_invalid(ask("onnx:22", "MaxPool", lower + R"(, "pads": [0, 0])", row({1})), "auto_pad");
  expect_invalid(ask("onnx:22", "MaxPool",
                     R"("kernel_shape": [1], "pads": [9223372036854775807, 1])", row({1})),
                 "64 bits");
  const Case vast =
      ask("onnx:22", "MaxPool", R"("kernel_shape": [1], "pads": [1000000000000, 0])", row({1}));
  EXPECT_TRUE(std::holds_alternative<Unsupported>(make_oracle()->run(vast).at(0).answer));
}

TEST(Oracle, OpenVino) {
  const std::string late = R"("kernel": [1], "strides": [3], "rounding_type": )";
  const Tensor extremes = row({kHighest - 1, 2}, i64);
  expect(kComposed, ask("openvino:14", "MaxPool", late + R"("CEIL")", extremes),
         row({kHighest - 1, kLowest}, i64));
  expect(kNative, ask("openvino:14", "MaxPool", late + R"("ceil_torch")", extremes),
         row({kHighest - 1}, i64));
  expect(kComposed,
         ask("openvino:14", "AvgPool", late + R"("ceil", "exclude-pad": false)", row({1, 2})),
         row({1, 0}));
  expect(kNative,
         ask("openvino:1", "AvgPool",
             R"("kernel": [3], "strides": [2], "pads_begin": [1], "pads_end": [1],
                "rounding_type": "ceil", "exclude-pad": false)",
             row({1, 2, 4, 6})),
         row({1, 4, 2}));

  const std::string pairs = R"("kernel": [2], "strides": [2])";
  expect(kComposed,
         ask("openvino:16", "AvgPool", pairs,
             row({kHighest, kHighest - 1, kLowest, kLowest + 1, -1, -2, 2, 3}, i64)),
         row({kHighest - 1, kLowest, -2, 2}, i64));
  const Tensor planes(f16, {2, 2, 2}, {1, 2, 4, 3, 5, 6, 8, 7});
  const Tensor maxima(f16, {2, 2, 1}, {2, 4, 6, 8});
  expect(
      kNative,
      ask("openvino:8", "MaxPool", pairs + R"(, "axis": -2, "index_element_type": "i32")", planes),
      maxima, Tensor(i32, {2, 2, 1}, {1, 2, 1, 2}));
  expect(kNative, ask("openvino:8", "AdaptiveMaxPool", R"("output_shape": [1])", planes), maxima,
         Tensor(i64, {2, 2, 1}, {1, 0, 1, 0}));
  expect(kNative, ask("openvino:8", "AdaptiveAvgPool", R"("output_shape": [3])", row({2, 4})),
         row({2, 3, 4}));

  expect_invalid(ask("openvino:8", "MaxPool", late + R"("ceil_torch")", row({1})), "opset 14");
  expect_invalid(ask("openvino:8", "MaxPool", pairs, row({1})), "larger");
  expect_invalid(ask("openvino:1", "AvgPool", pairs + R"(, "pads_end": [2])", row({1})), "pad");
}

TEST(Oracle, MindSporeAndTract) {
  const Tensor pixels(f32, {1, 1, 3, 2}, {2, 10, 4, 20, 6, 30});
  expect(kComposed,
         ask("mindspore", "AvgPool",
             R"("kernel_size": [1, 1, 1, 2], "strides": 2, "pad_mode": "same", "format": "NHWC")",
             pixels),
         {f32, {1, 1, 2, 2}, {3, 15, 6, 30}});
  expect(kNative, ask("mindspore", "MaxPool", R"("kernel_size": 2)", pixels),
         {f32, {1, 1, 2, 1}, {20, 30}});
  expect(kComposed, ask("mindspore", "MaxPool", R"("kernel_size": 5, "pad_mode": "PAD")", pixels),
         {f32, {1, 1, 1, 1}, {30}});
  expect_invalid(ask("mindspore", "MaxPool", R"("kernel_size": 3)", pixels), "larger");

  expect(kComposed, ask("tract", "GlobalLpPool", "", row({3, -4})), row({2.5}));
  expect(kNative, ask("tract", "GlobalAvgPool", "", row({3, -4})), row({-0.5}));
  expect_invalid(ask("tract", "GlobalMaxPool", "", row({})), "empty");
}

TEST(Oracle, Torch) {
  const Paths both{"native", "native channels-last"};
  const Tensor image(f32, {1, 2, 2, 2}, {1, 2, 3, 4, 8, 7, 6, 5});
  expect(both, ask("torch", "max_pool2d", R"("kernel_size": [2, 1], "stride": null)", image),
         {f32, {1, 2, 1, 2}, {3, 4, 8, 7}}, Tensor(i64, {1, 2, 1, 2}, {2, 3, 0, 1}));
  expect(both, ask("torch", "avg_pool2d", R"("kernel_size": 2, "divisor_override": -2)", image),
         {f32, {1, 2, 1, 1}, {-5, -13}});
  expect(both, ask("torch", "adaptive_avg_pool2d", R"("output_size": [null, 1])", image),
         {f32, {1, 2, 2, 1}, {1.5, 3.5, 7.5, 5.5}});
  expect(kNative, ask("torch", "lp_pool3d", R"("norm_type": 1, "kernel_size": 2)", image),
         {f32, {1, 1, 1, 1}, {36}});
  // libtorch inflates a window that the input's end cuts short, and the oracle lets it.
  expect(kNative,
         ask("torch", "lp_pool1d", R"("norm_type": 1, "kernel_size": 2, "ceil_mode": true)",
             row({1, 2, 3})),
         row({3, 6}));

  expect_invalid(ask("torch", "max_pool2d", R"("kernel_size": 2, "padding": 2)", image), "half");
  expect_invalid(ask("torch", "avg_pool2d", R"("kernel_size": 2, "dilation": 1)", image),
                 "dilation");
  expect_invalid(ask("torch", "max_pool2d", R"("kernel_size": 2, "return_indices": true)", image),
                 "return_indices");
}

TEST(Oracle, ModuleAnswersWithoutStartingThreads) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto threads_before = threads();
  void* library = dlopen(built("lib/poolcheck_libtorch.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(library, nullptr) << dlerror();
  void* create = dlsym(library, "poolcheck_create_implementation");
  ASSERT_NE(create, nullptr);
  const std::unique_ptr<Implementation> loaded(reinterpret_cast<Implementation* (*)()>(create)());
  EXPECT_EQ(threads(), threads_before);

  EXPECT_EQ(loaded->version(), make_oracle()->version());
  const Case question = ask("tract", "GlobalMaxPool", "", row({1, 3, 2}));
  EXPECT_EQ(to_text(loaded->run(question).at(0).answer), to_text(Answer(Outputs{row({3})})));
}

}  // namespace
}  // namespace poolcheck
