#include <gtest/gtest.h>

#include <set>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/tests/make_case.hpp"
#include "poolcheck/generators/geometry.hpp"
#include "poolcheck/generators/schedule.hpp"
#include "poolcheck/generators/tests/for_cases.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reference/windows.hpp"

namespace poolcheck {
namespace {

TEST(Schedule, MakesValidCasesWithinTheWorkCapAndEvery29thInvalid) {
  for_cases({}, 30'000, [](const Case& question, std::int64_t index) {
    const Lowering lowering = lower(question);
    ASSERT_EQ(lowering.violation.has_value(), index % 29 == 28) << to_text(question);
    if (!lowering.violation) {
      ASSERT_LE(work_of(lowering.plan()), kMostGeneratedWork) << to_text(question);
    }
  });
}

// Users rely on a seed giving the same cases with every compiler and version of RapidCheck.
// A deliberate change to the generators changes this digest.
TEST(Schedule, GivesTheSameCasesEverywhere) {
  std::uint64_t digest = 0;
  for_cases({}, 600, [&](const Case& question, std::int64_t /*index*/) {
    const std::int64_t size = question.input.size();
    // The text of a large case is slow to make.
    const std::string text = size <= 500 ? to_text(question) : to_string(question.input.shape());
    for (const char letter : text) digest = (digest * 31) + static_cast<unsigned char>(letter);
    ASSERT_TRUE(size > 500 || parse_case(text) == question) << text;
  });
  EXPECT_EQ(digest, 4240511850029593782U);
  EXPECT_NE(Schedule({}, 2).at(5), Schedule({}, 1).at(5));
}

TEST(Schedule, ReachesEveryOperatorVersionTypeAndAttribute) {
  std::set<std::string> seen;
  const auto key = [](const Opset& opset, const std::string& op, std::string_view what) {
    return to_string(opset) + " " + op + " " + std::string(what);
  };
  for_cases({}, 10'000, [&](const Case& question, std::int64_t /*index*/) {
    if (lower(question).violation) return;
    seen.insert(key(question.opset, question.op, name(question.input.type())));
    for (const std::string& attribute : operator_of(question.opset, question.op).attributes) {
      seen.insert(key(question.opset, question.op,
                      (question.attributes.contains(attribute) ? "" : "no ") + attribute));
    }
  });
  const std::set<std::string> required{"kernel_shape", "kernel",      "kernel_size",
                                       "pads_begin",   "pads_end",    "exclude-pad",
                                       "output_shape", "output_size", "norm_type"};
  for (const auto& [opset, version, types, foreign_types] : Selection().subjects()) {
    std::vector<std::string> wanted;
    wanted.reserve(types.size());
    for (const ElementType type : types) wanted.emplace_back(name(type));
    for (const std::string& attribute : version->attributes) {
      // The case's own key `indices` says the same.
      if (attribute != "return_indices") wanted.push_back(attribute);
      if (!required.contains(attribute) && !(opset.family == "openvino" && attribute == "strides"))
        wanted.push_back("no " + attribute);
    }
    for (const std::string& what : wanted)
      EXPECT_TRUE(seen.contains(key(opset, version->op, what))) << key(opset, version->op, what);
  }
}

TEST(Schedule, ReachesEveryOpenRuleOfOnnx) {
  std::set<const Rule*> seen;
  for_cases({{{"onnx"}}, {"MaxPool", "AveragePool"}}, 4000,
            [&](const Case& question, std::int64_t /*index*/) {
              Expectation expectation(question);
              for (const Rule* rule : expectation.open_rules()) seen.insert(rule);
            });
  for (const Rule& rule : family_of({"onnx"}).rules)
    EXPECT_TRUE(rule.standing != Standing::open || seen.contains(&rule)) << rule.id;
}

TEST(Reference, HoldsItsOwnAnswerAmongTheAcceptableOnes) {
  for_cases({}, 3000, [](const Case& question, std::int64_t /*index*/) {
    Expectation expectation(question);
    for (std::size_t number = 0; number < expectation.lowering().interpretations.size(); ++number) {
      const auto& [principal, elements] = expectation.evaluation(number);
      for (std::int64_t element = 0; element < principal.output.size(); ++element) {
        ASSERT_TRUE(elements[element].values.contains(principal.output.at(element)))
            << to_text(question);
      }
    }
  });
}

TEST(Selection, NarrowsTheCasesWhateverItsOrder) {
  const Selection selection{
      {{"onnx", 15}, {"tract"}}, {"MaxPool", "GlobalAvgPool"}, {ElementType::f16, ElementType::u8}};
  const Schedule reordered({{{"tract"}, {"onnx", 15}, {"tract"}},
                            {"GlobalAvgPool", "MaxPool"},
                            {ElementType::u8, ElementType::f16}},
                           1);
  for_cases(selection, 600, [&](const Case& question, std::int64_t index) {
    ASSERT_TRUE(selection.includes(question)) << to_text(question);
    ASSERT_EQ(question, reordered.at(index));
  });
  EXPECT_EQ((Selection{{{"onnx"}}, {"LpPool"}}.subjects().size()), 5U);
  EXPECT_TRUE(
      contains(input_error_of([] { Selection{{{"tract"}}, {"GlobalAveragePool"}}.subjects(); }),
               "did you mean 'GlobalAvgPool'?"));
  EXPECT_TRUE(
      contains(input_error_of([] { Selection{{{"tract"}}, {}, {ElementType::u8}}.subjects(); }),
               "no selected operator"));
}

TEST(Schedule, GivesOtherCasesOfTheSameOperatorForEachAttempt) {
  const Schedule schedule({}, 1);
  for (std::int64_t index = 0; index < 100; ++index) {
    const Case first = schedule.at(index);
    const Case other = schedule.at(index, 1);
    EXPECT_TRUE(first.opset == other.opset && first.op == other.op && first != other) << index;
    EXPECT_EQ(lower(first).violation.has_value(), lower(other).violation.has_value());
  }
}

std::vector<std::uint8_t> random_bytes(RandomBits& bits, std::size_t count) {
  std::vector<std::uint8_t> bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(bits.next());
  return bytes;
}

TEST(CaseFromBytes, GivesADeclaredCaseForAnyBytes) {
  const Capabilities target = parse_capabilities(
      R"({"supports": [{"kernel": {"max": 4}, "without": ["nan"]}], "invalid_cases": false})",
      "test");
  const Schedule schedule({}, 1, {{target}});
  const Schedule reseeded({}, 2, {{target}});
  RandomBits bits(1);
  std::set<std::string> operators;
  for (std::size_t length = 0; length < 300; ++length) {
    for (const auto& bytes : {random_bytes(bits, length), std::vector<std::uint8_t>(length, 0),
                              std::vector<std::uint8_t>(length, 255)}) {
      const Case question = case_from_bytes(bytes, schedule);
      Expectation expectation(question);
      ASSERT_TRUE(target.includes(expectation)) << to_text(question);
      ASSERT_EQ(question, case_from_bytes(bytes, reseeded));
      operators.insert(to_string(question.opset) + question.op);
    }
  }
  EXPECT_GE(operators.size(), 45U);
}

TEST(CaseFromBytes, MostlyChangesOnePartForOneByte) {
  const Schedule schedule({{{"onnx", 22}}, {"MaxPool"}}, 1);
  RandomBits bits(2);
  int changes = 0;
  int small_changes = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<std::uint8_t> bytes = random_bytes(bits, 160);
    const Case before = case_from_bytes(bytes, schedule);
    bytes[bits.below(bytes.size())] ^= static_cast<std::uint8_t>(1 + bits.below(255));
    const Case after = case_from_bytes(bytes, schedule);
    if (before == after) continue;
    int differences = std::abs(static_cast<int>(before.input.rank() - after.input.rank())) * 2;
    for (std::int64_t axis = 0; axis < std::min(before.input.rank(), after.input.rank()); ++axis)
      differences += before.input.shape()[axis] != after.input.shape()[axis] ? 1 : 0;
    ++changes;
    small_changes += differences <= 1 ? 1 : 0;
  }
  EXPECT_GE(changes, 200);
  EXPECT_GE(small_changes, changes * 4 / 5);
}

}  // namespace
}  // namespace poolcheck
