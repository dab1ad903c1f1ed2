#include "poolcheck/reports/tests/samples.hpp"

#include <algorithm>
#include <clocale>
#include <cstdlib>

#include "poolcheck/generators/situations.hpp"
#include "poolcheck/reference/expectation.hpp"

namespace poolcheck {
namespace {

const Opset kOnnx19{"onnx", 19};
const Opset kOnnx22{"onnx", 22};
const Opset kTorch{"torch"};

Tensor floats(Shape shape, const std::vector<Number>& values) {
  return {ElementType::f32, std::move(shape), values};
}

Finding wrong_value() {
  Finding finding{"a1b2c3", "optimized", FailureKind::value};
  finding.rule = {"onnx/divisor", Standing::stated, "Padding is not counted.", "AveragePool",
                  "7 and later"};
  finding.cause = "padding counted in the divisor";
  finding.explanation = "counts padding in the divisor";
  finding.conditions = {"with padding"};
  finding.situations = {"padding"};
  finding.types = {"f32"};
  finding.ops = {"AveragePool"};
  finding.aliases = {"fedcba"};
  finding.count = 12;
  finding.opsets = {kOnnx19, kOnnx22};
  finding.origins = {"case 17", "case 90"};
  finding.shrunk = {kOnnx19, "AveragePool"};
  finding.shrunk.attributes["kernel_shape"] = Attribute::list({2});
  finding.shrunk.attributes["pads"] = Attribute::list({0, 1});
  finding.shrunk.input = floats({1, 1, 2}, {1, 6});
  finding.message = "output[0, 0, 1] is 3, expected 6";
  finding.paths = {"AVX2 planar"};
  finding.expected = Outputs{floats({1, 1, 2}, {3.5, 6})};
  finding.actual = Outputs{floats({1, 1, 2}, {3.5, 3})};
  finding.wrong_elements = {1};
  return finding;
}

Finding wrong_index() {
  Finding finding{"d4e5f6", "libtorch", FailureKind::index};
  finding.rule = {"torch/tie",  Standing::open, "An index points at a maximum.",
                  "max_pool1d", "all",          {"first", "any"}};
  finding.flaky = true;
  finding.count = 5;
  finding.accepted_count = 2;
  finding.reasons = {"Known for f16."};
  finding.opsets = {kTorch};
  finding.shrunk = {kTorch, "max_pool1d", {{"kernel_size", Attribute::list({2})}}, true};
  finding.shrunk.input = floats({1, 2}, {-kInfinity, 4});
  finding.message = "indices[0, 0] is 0, expected 1";
  finding.paths = {"native"};
  finding.expected = Outputs{floats({1, 1}, {4}), Tensor(ElementType::i64, {1, 1}, {1})};
  finding.actual = Outputs{floats({1, 1}, {4}), Tensor(ElementType::i64, {1, 1}, {0}), false};
  finding.wrong_elements = {0};
  return finding;
}

Finding accepted_crash() {
  Finding finding{"0789ab", "libtorch", FailureKind::crash};
  finding.rule = {"torch/kernel", Standing::settled, "A kernel is positive.", "avg_pool2d"};
  finding.count = finding.accepted_count = 4;
  finding.reasons = {"Divides by zero."};
  finding.opsets = {kTorch};
  finding.shrunk = {kTorch, "avg_pool2d", {{"kernel_size", Attribute::list({0, 1})}}};
  finding.shrunk.input = floats({1, 1, 1}, {0});
  finding.message = "killed by SIGFPE";
  finding.expected = Invalid{"kernel_size must be positive"};
  return finding;
}

}  // namespace

Result failing_result() {
  Result result;
  result.run = {"check",
                {"poolcheck", "check", "--strict"},
                {"--strict"},
                "0.1.0",
                18446744073709551557U,
                1,
                2,
                12.5};
  result.cases = 4000;
  result.invalid_cases = 150;
  result.stored_answers = 3;
  result.targets = {{"optimized", "0.1.0", {{"AVX2 planar", 3900}}},
                    {"libtorch",
                     "2.14.1",
                     {{"native", 2000}, {"composed", 1000}},
                     6,
                     {{"torch/tie", {{"first", 70}, {"any", 1}}}}}};
  result.cells = {{kOnnx19, "AveragePool", "libtorch", {1000}},
                  {kOnnx19, "AveragePool", "optimized", {993, 7}},
                  {kOnnx22, "AveragePool", "libtorch", {0, 0, 0, 900, 100}},
                  {kOnnx22, "AveragePool", "optimized", {895, 5, 0, 0, 100}},
                  {kTorch, "avg_pool2d", "libtorch", {996, 0, 4}},
                  {kTorch, "avg_pool2d", "optimized", {1000}},
                  {kTorch, "max_pool1d", "libtorch", {995, 3, 2}},
                  {kTorch, "max_pool1d", "optimized", {1000}}};
  result.findings = {wrong_value(), wrong_index(), accepted_crash()};
  result.notes = {"100 cases were too large to run."};
  return result;
}

Result shard_result() {
  Result result = failing_result();
  result.run.is_incomplete = true;
  result.run.next_case = 4000;
  result.run.types = {ElementType::f32};
  result.run.is_large = true;
  result.targets[0].capabilities = R"({"supports":[{"dtypes":["f32"]}]})";
  result.targets[0].left_out = {"It has no f16."};
  result.baseline = {{"known.json: entries[0]", "libtorch", "Known for f16.", 900, 2},
                     {"known.json: entries[1]", "libtorch", "Fixed since.", 40, 0}};
  Expectation expectation(result.findings[0].shrunk);
  result.coverage.add(expectation.question(), situations_of(expectation));

  Finding part = wrong_value();
  part.count = 0;
  part.opsets.clear();
  part.origins = part.conditions = part.situations = part.types = part.ops = part.aliases = {};
  const Circumstances shared{12, {"padding"}, {"f32"}, {{"last column", 9}}, {{"channels", 1}}};
  result.evidence.groups["a group"] = {
      {2, 0.5, 17}, {{17, "case 17"}}, shared, {{part, {"known.json: entries[0]"}, shared, {1}}}};
  result.evidence.counts[{kOnnx19, "AveragePool", "optimized", {"a group"}}] = 12;
  return result;
}

Result passing_result() {
  Result result = failing_result();
  for (Cell& cell : result.cells) cell.tally.failed = 0;
  result.findings = {accepted_crash()};
  return result;
}

Result hostile_result() {
  Result result = failing_result();
  result.run.suite = result.run.poolcheck_version = kHostile;
  result.run.command = result.run.judging_options = result.notes = {kHostile};
  result.targets = {{kHostile, kHostile, {{kHostile, 1}}, 1, {{kHostile, {{kHostile, 1}}}}}};
  result.cells = {{kOnnx19, kHostile, kHostile, {1, 1, 1}}};
  Finding finding = wrong_value();
  finding.target = finding.message = finding.shrunk.op = finding.shrunk.name = kHostile;
  finding.cause = finding.explanation = kHostile;
  finding.conditions = finding.ops = {kHostile, kHostile};
  result.targets[0].left_out = {kHostile};
  result.baseline = {{kHostile, kHostile, kHostile, 1, 0}};
  finding.rule = {kHostile, Standing::open, kHostile, kHostile, kHostile, {kHostile}};
  finding.reasons = finding.origins = finding.paths = {kHostile};
  finding.shrunk.attributes = {{kHostile, Attribute::scalar(kHostile)}};
  finding.actual = Invalid{kHostile};
  result.findings = {finding};
  return result;
}

bool is_clean_text(const std::string& text) {
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (utf8 == nullptr) return false;
  locale_t original = uselocale(utf8);
  std::wstring decoded(text.size(), L' ');
  const std::size_t length = std::mbstowcs(decoded.data(), text.c_str(), decoded.size());
  uselocale(original);
  freelocale(utf8);
  if (length > decoded.size() || text.find('\0') != std::string::npos) return false;
  decoded.resize(length);
  return std::ranges::none_of(decoded, [](wchar_t code) {
    return (code < 0x20 && code != '\n') || (code >= 0x7f && code < 0xa0) || code == 0xffff;
  });
}

}  // namespace poolcheck
