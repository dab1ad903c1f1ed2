#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/core/attribute.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/opset.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/core/tensor.hpp"

namespace poolcheck {
namespace {

Number decode(ElementType type, int bits) {
  const auto bytes = std::bit_cast<std::array<std::byte, 2>>(static_cast<std::uint16_t>(bits));
  return load_element(type, bytes.data());
}

TEST(ElementType, SixteenBitPatternsHaveTheirIeeeValues) {
  EXPECT_EQ(decode(ElementType::f16, 0x3c00), 1);
  EXPECT_EQ(decode(ElementType::f16, 0xfbff), -65504);
  EXPECT_EQ(decode(ElementType::f16, 0x0001), 0x1p-24L);
  EXPECT_EQ(decode(ElementType::f16, 0x7c00), kInfinity);
  EXPECT_TRUE(std::isnan(decode(ElementType::f16, 0x7c01)));
  for (int bits = 0; bits <= 0x7f80; ++bits) {
    ASSERT_EQ(decode(ElementType::bf16, bits), std::bit_cast<float>(bits << 16));
  }
}

TEST(ElementType, SixteenBitFloatsRoundToNearestEven) {
  for (const ElementType type : {ElementType::f16, ElementType::bf16}) {
    for (int bits = 0; std::isfinite(decode(type, bits + 1)); ++bits) {
      const Number below = decode(type, bits);
      const Number above = decode(type, bits + 1);
      const Number middle = (below + above) / 2;
      ASSERT_EQ(round_to(type, -below), -below);
      ASSERT_EQ(round_to(type, middle), bits % 2 == 0 ? below : above);
      ASSERT_EQ(round_to(type, middle * (1 + 1e-9L)), above);
    }
    EXPECT_TRUE(std::isnan(round_to(type, kNaN)));
    EXPECT_TRUE(std::signbit(round_to(type, -0.0L)));
    EXPECT_EQ(round_to(type, -1e300L), -kInfinity);
  }
  EXPECT_EQ(round_to(ElementType::f16, 65519), 65504);
  EXPECT_EQ(round_to(ElementType::f16, 65520), kInfinity);
}

TEST(Tensor, KeepsTheExtremesOfEveryType) {
  for (const ElementType type : kElementTypes) {
    const std::vector<Number> values{traits(type).lowest, traits(type).highest,
                                     traits(type).smallest_subnormal};
    EXPECT_EQ(Tensor(type, {3}, values).values(), values) << name(type);
  }
}

TEST(Tensor, RefusesShapesThatCannotExist) {
  EXPECT_THROW(Tensor(ElementType::f32, {-1}), std::length_error);
  EXPECT_THROW(Tensor(ElementType::f32, {1LL << 40, 1LL << 40, 0}), std::length_error);
  EXPECT_THROW(Tensor(ElementType::f64, {1LL << 62}), std::length_error);
  EXPECT_THROW(Tensor(ElementType::f32, {2}, {1}), std::length_error);
}

TEST(Tensor, MovesAnAxisAndBack) {
  const Tensor planar(ElementType::i32, {1, 2, 1, 3}, {1, 2, 3, 4, 5, 6});
  const Tensor last = move_axis(planar, 1, 3);
  EXPECT_EQ(last, Tensor(ElementType::i32, {1, 1, 3, 2}, {1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(move_axis(last, 3, 1), planar);
}

TEST(Attribute, ReadsNumbersAsJsonWritesThem) {
  EXPECT_EQ(as_integer(2.0), 2);
  EXPECT_EQ(as_integer(2.5), std::nullopt);
  EXPECT_EQ(as_integer(1e30), std::nullopt);
  EXPECT_EQ(as_flag(std::int64_t{1}), true);
  EXPECT_EQ(as_flag(std::int64_t{2}), std::nullopt);
  EXPECT_EQ(as_real(std::string("inf")), HUGE_VAL);
}

TEST(Opset, ParsesFamilyAndVersion) {
  EXPECT_EQ(parse_opset("ONNX:19"), (Opset{"onnx", 19}));
  EXPECT_EQ(to_string(parse_opset("torch")), "torch");
  for (const char* wrong : {"onnx:", "onnx:0", "onnx:-1", "onnx:1x", "onnx:99999999999"}) {
    EXPECT_THROW(parse_opset(wrong), InputError) << wrong;
  }
}

TEST(Spelling, SuggestsTheNearestName) {
  EXPECT_EQ(unknown_name("operator", "maxpol", {"LpPool", "MaxPool"}),
            "unknown operator 'maxpol'; did you mean 'MaxPool'? Known: LpPool, MaxPool");
  EXPECT_NE(unknown_name("dtype", "float32", {"f64", "i32", "f32"}).find("mean 'f32'"),
            std::string::npos);
  EXPECT_EQ(in_quotes("a\x1b[2J\n"), "'a\\x1b[2J\\x0a'");
}

TEST(Reply, PathsThatAgreeShareOne) {
  std::vector<Reply> replies;
  add_reply(replies, "a", Invalid{"x"});
  add_reply(replies, "b", Unsupported{"x"});
  add_reply(replies, "c", Invalid{"x"});
  EXPECT_EQ(replies, (std::vector<Reply>{{{"a", "c"}, Invalid{"x"}}, {{"b"}, Unsupported{"x"}}}));
}

}  // namespace
}  // namespace poolcheck
