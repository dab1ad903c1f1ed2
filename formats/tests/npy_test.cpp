#include <gtest/gtest.h>
#include <sys/stat.h>

#include <algorithm>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/formats/case_json.hpp"

namespace poolcheck {
namespace {

using namespace std::string_literals;

std::string npy_with_header(const std::string& header, const std::string& data, char version = 1) {
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

std::string npy(const std::string& descr, const std::string& shape, const std::string& data,
                const std::string& fortran_order = "False", char version = 1) {
  return npy_with_header("{'descr': '" + descr + "', 'fortran_order': " + fortran_order +
                             ", 'shape': (" + shape + "), }   \n",
                         data, version);
}

class Npy : public testing::Test {
 protected:
  /// The case is in a folder of its own, which is not the current one.
  Case read(const std::string& members) const {
    const std::string text = R"({"opset": "tract", "op": "GlobalMaxPool", )" + members + "}";
    return read_cases({folder_.write("мои случаи/c.json", text)}).cases.at(0).value;
  }
  void save(const std::string& bytes) const { folder_.write("мои случаи/数 x.npy", bytes); }

  Tensor input(const std::string& bytes, const std::string& keys = "") const {
    save(bytes);
    return read(R"("input": {)" + keys + R"("data": "数 x.npy"})").input;
  }
  std::string error(const std::string& bytes, const std::string& keys = "") const {
    return input_error_of([&] { input(bytes, keys); });
  }
  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

TEST_F(Npy, HoldsEveryTypeInBothByteOrders) {
  struct Sample {
    std::string code;
    std::string big_endian;
    Number value;
    ElementType type;
    bool needs_dtype = false;
  };
  using enum ElementType;
  const std::vector<Sample> samples{
      {"f2", "\xc1\x00"s, -2.5, f16},
      {"f4", "\xc0\x20\x00\x00"s, -2.5, f32},
      {"f4", "\xff\xc0\x00\x01"s, kNaN, f32},
      {"f8", "\xc0\x04\x00\x00\x00\x00\x00\x00"s, -2.5, f64},
      {"i1", "\xfe", -2, i8},
      {"u1", "\xfe", 254, u8},
      {"i4", "\xff\xff\xfe\x00"s, -512, i32},
      {"i8", "\x80\x00\x00\x00\x00\x00\x00\x01"s, INT64_MIN + 1, i64},
      {"V2", "\xc0\x20", -2.5, bf16, true},
      {"b1", "\x01", 1, f32, true},
      {"i2", "\xfe\x00"s, -512, i32, true},
      {"u2", "\xfe\x00"s, 65024, i32, true},
      {"u4", "\xff\x00\x00\x00"s, 0xff000000, i64, true},
      {"u8", "\xff\x00\x00\x00\x00\x00\x00\x00"s, 0xffp56L, f64, true},
      {"f8", "\x3f\xb9\x99\x99\x99\x99\x99\x9a", 0.1F, f32, true}};
  for (const auto& [code, bytes, value, type, needs_dtype] : samples) {
    const std::string keys = needs_dtype ? R"("dtype": ")" + std::string(name(type)) + "\", " : "";
    const Tensor wanted(type, {1}, {value});
    EXPECT_EQ(input(npy(">" + code, "1,", bytes), keys), wanted) << code;
    EXPECT_EQ(input(npy("<" + code, "1,", {bytes.rbegin(), bytes.rend()}), keys), wanted) << code;
  }
}

TEST_F(Npy, HasEitherOrderInEveryVersion) {
  const Tensor wanted(ElementType::u8, {2, 2, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  const std::string rows = "\1\2\3\4\5\6\7\10\11\12\13\14";
  for (const char version : {'\1', '\2', '\3'}) {
    EXPECT_EQ(input(npy("|u1", "2, 2, 3", rows, "False", version)), wanted);
    EXPECT_EQ(input(npy("|u1", "2, 2, 3", "\1\7\4\12\2\10\5\13\3\11\6\14", "True", version)),
              wanted);
  }
  EXPECT_EQ(input(npy_with_header(R"({"shape":(12L,),"fortran_order":False,"descr":"u1"})", rows),
                  R"("shape": [2, 2, 3], )"),
            wanted);
  EXPECT_EQ(input(npy("|u1", "", "\7")), Tensor(ElementType::u8, {}, {7}));
  EXPECT_EQ(input(npy("|u1", "3, 0", "")), Tensor(ElementType::u8, {3, 0}));
}

TEST_F(Npy, IsReadBeyondOneChunk) {
  std::string data(20'000, '\0');
  data[(2 * 9000) + 1] = 5;
  const Tensor tensor = input(npy("|u1", "2, 10000", data, "True"));
  EXPECT_EQ(tensor.at(19'000), 5);
  EXPECT_EQ(std::ranges::count(tensor.bytes(), std::byte{0}), 19'999);
}

TEST_F(Npy, MayStandForAWholeTensor) {
  save(npy("|u1", "1, 1, 1", "\7"));
  const Case question =
      read(R"("input": "数 x.npy", "expected": {"output": "数 x.npy", "indices": "数 x.npy"})");
  const Tensor wanted(ElementType::u8, {1, 1, 1}, {7});
  EXPECT_EQ(question.input, wanted);
  EXPECT_EQ(question.expected,
            Answer(Outputs{wanted, Tensor(ElementType::i64, {1, 1, 1}, {7}), false}));
}

TEST_F(Npy, ErrorsNameBothFilesAndTheCause) {
  EXPECT_TRUE(contains(error("PK\3\4...."), "c.json:1: input: "));
  const std::string one = "\0\0\x80\x3f"s;
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"PK\3\4....", "数 x.npy: it is a zip archive"},
      {"1,2,3,4,5", "it is not a .npy file"},
      {npy("<f4", "1,", one).substr(0, 30), "it is cut short"},
      {npy("<f4", "1,", one, "False", 4), ".npy format 4.0 is unknown"},
      {"\x93NUMPY\2\0\xff\xff\xff\xff"s, "its header is past the limit"},
      {npy("<f4", "2,", one), "takes 8 bytes, but it holds 4"},
      {npy("<f4", "1,", one + one), "takes 4 bytes, but it holds 8"},
      {npy("<f4", "-1,", one), "expected a size"},
      {npy("<f4", "100000, 100000", one), "past the limit of 134217728 elements"},
      {npy("<f4", "4294967296, 4294967296", one), "overflows 64 bits"},
      {npy("<c8", "", one + one), "its dtype '<c8' is not a float"},
      {npy("|O", "", one), "its dtype '|O' is not a float"},
      {npy("<i2", "2,", one), "give a dtype"},
      {npy("|V2", "2,", one), "only as the bits of the dtype bf16"},
      {npy_with_header("{'descr': [('a', '<f4')]}", one), "it holds records"},
      {npy_with_header("{'descr': '<f4'}", one), "its header lacks"}};
  for (const auto& [bytes, message] : mistakes) EXPECT_TRUE(contains(error(bytes), message));
  EXPECT_TRUE(contains(error(npy("<u2", "2,", one), R"("dtype": "bf16", )"),
                       "could be the values or the bits of bf16"));
  EXPECT_TRUE(contains(error(npy("|i1", "2, 2", one), R"("dtype": "u8", )"),
                       "data[1][0]: -128 is not a value of u8"));
  EXPECT_TRUE(contains(error(npy("|u1", "2, 3", "123456"), R"("shape": [3, 2], )"),
                       "shape is [3, 2], but data has the shape [2, 3]"));
}

TEST_F(Npy, IsOpenedOnlyForACaseFileAndOnlyIfRegular) {
  const std::string file = folder().write("x.npy", npy("|u1", "1,", "\7"));
  const std::string input = R"("input": {"data": ")" + file + "\"}";
  EXPECT_EQ(read(input).input.at(0), 7);
  EXPECT_EQ(input_error_of([&] { parse_case(R"({"opset": "tract", "op": "x", )" + input + "}"); }),
            "input: only a case file may name a .npy file");
  std::filesystem::remove(file);
  ASSERT_EQ(::mkfifo(file.c_str(), 0600), 0);
  EXPECT_TRUE(contains(input_error_of([&] { read(input); }), "it is not a regular file"));
}

}  // namespace
}  // namespace poolcheck
