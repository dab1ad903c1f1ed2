#include "poolcheck/trials/readers/readers.hpp"

#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/formats/models/model.hpp"
#include "poolcheck/formats/onnx_backend.hpp"
#include "poolcheck/formats/tensor_json.hpp"
#include "poolcheck/generators/capabilities.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/windows.hpp"
#include "poolcheck/reports/html.hpp"
#include "poolcheck/reports/junit.hpp"
#include "poolcheck/reports/results_json.hpp"
#include "poolcheck/reports/summary.hpp"
#include "poolcheck/reports/terminal.hpp"
#include "poolcheck/suites/baseline.hpp"
#include "poolcheck/suites/baseline_update.hpp"
#include "poolcheck/suites/merge.hpp"
#include "poolcheck/targets/exec/answer_reader.hpp"
#include "poolcheck/targets/exec/greeting.hpp"
#include "poolcheck/targets/outcome.hpp"

namespace poolcheck::trials {
namespace {

/// Between the files of one input. seeds.py writes it too.
constexpr std::string_view kNextFile = "=NEXT FILE=";

/// For the readers that take a path.
class InputFolder {
 public:
  InputFolder()
      : path_(std::filesystem::temp_directory_path() /
              ("poolcheck-fuzz-" + std::to_string(::getpid()))) {
    std::filesystem::create_directories(path_ / "test_data_set_0");
  }
  InputFolder(const InputFolder&) = delete;
  InputFolder& operator=(const InputFolder&) = delete;
  ~InputFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path write(const char* name, std::string_view bytes) const {
    // Some file systems write to the disk at once what replaces the content of a file.
    std::filesystem::remove(path_ / name);
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

std::filesystem::path as_file(const char* name, std::string_view bytes) {
  static const InputFolder kFolder;
  return kFolder.write(name, bytes);
}

std::string_view take_file(std::string_view& bytes) {
  const std::string_view file = bytes.substr(0, bytes.find(kNextFile));
  bytes.remove_prefix(std::min(file.size() + kNextFile.size(), bytes.size()));
  return file;
}

template <class Refusal = InputError, class Action>
bool is_accepted(const Action& action) {
  try {
    action();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

void insist(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void use_case(const Case& question) {
  constexpr double kMostFuzzedWork = 1e4;
  Case read_back;
  insist(is_accepted([&] { read_back = parse_case(to_text(question)); }) && read_back == question,
         "a case does not read back as it was");
  Expectation expectation(question);
  const Lowering& lowering = expectation.lowering();
  if (lowering.violation || expectation.too_large() || work_of(lowering.plan()) < kMostFuzzedWork)
    expectation.principal();
}

void fuzz_cases(std::string_view bytes) {
  const std::string last = R"({"name":"last","opset":"tract","op":"GlobalMaxPool",)"
                           R"("input":{"dtype":"f32","shape":[1,1,1],"data":[1]}})";
  bool is_last_accounted_for = false;
  for_each_case(
      as_file("cases.jsonl", std::string(bytes) + '\n' + last),
      [&](const StoredCase& stored) {
        is_last_accounted_for |= stored.value.name == "last";
        use_case(stored.value);
      },
      [&](const BadCase& bad) {
        is_last_accounted_for |= bad.message.ends_with("the rest is not read") ||
                                 bad.message.ends_with("the comment is not closed");
      });
  insist(is_last_accounted_for, "a good case was lost to the text before it");
}

/// A byte that says what was asked, and then what a program has written.
void fuzz_replies(std::string_view bytes) {
  static ChildProgram ended({"true"});
  constexpr Seconds kAmpleTime{10};
  if (bytes.empty()) return;
  const auto bits = static_cast<unsigned char>(bytes.front());
  const AnswerReader::Asked asked{kElementTypes.at(bits / 4 % kElementTypes.size()),
                                  (bits & 1U) != 0, (bits & 2U) != 0};
  ended.unread() = bytes.substr(1);
  is_accepted<BrokenDown>([&] { AnswerReader(ended, kAmpleTime, 1 << 20).replies(asked); });
  surplus_output(ended);
  ended.unread() = bytes.substr(1);
  is_accepted<BrokenDown>([&] {
    is_accepted([&] { parse_capabilities(read_greeting(ended, kAmpleTime).capabilities, "it"); });
  });
}

void fuzz_baselines(std::string_view bytes) {
  const std::filesystem::path file = as_file("baseline.json", bytes);
  Baseline baseline;
  if (!is_accepted([&] { baseline.add_file(file); })) return;
  Result nothing_found;
  std::istringstream rewritten(update_baseline(file, nothing_found));
  Baseline again;
  again.add(rewritten, "what was written");
  insist(again.entries().size() == baseline.entries().size(), "an update lost an entry");
}

void fuzz_npy(std::string_view bytes) {
  const std::filesystem::path folder = as_file("x.npy", bytes).parent_path();
  for (const std::optional<ElementType> type :
       {std::optional<ElementType>(), {ElementType::bf16}, {ElementType::i32}})
    is_accepted([&] { stored_tensor_from_json("x.npy", type, folder); });
}

void fuzz_results(std::string_view bytes) {
  std::istringstream text{std::string(bytes)};
  Result result;
  if (!is_accepted([&] { result = merge_results({{"input", read_results(text, "input")}}); }))
    return;
  is_accepted([&] {
    terminal_summary(result, "out", false);
    markdown_summary(result);
    junit_xml(result);
    html_report(result);
  });
  std::istringstream written(results_json(result));
  read_results(written, "what was written");
}

/// A model, and then the weights of IR or the input and output of an ONNX backend test.
void fuzz_models(std::string_view bytes) {
  const bool is_ir = bytes.starts_with('<');
  const std::filesystem::path model = as_file("model.onnx", take_file(bytes));
  as_file("model.bin", is_ir ? bytes : "");
  is_accepted([&] { read_model({model}); });
  if (is_ir || bytes.empty()) return;
  as_file("test_data_set_0/input_0.pb", take_file(bytes));
  as_file("test_data_set_0/output_0.pb", bytes);
  StoredCases found;
  is_accepted([&] { read_backend_test(model.parent_path(), {}, found); });
}

constexpr std::array<FuzzedReader, 6> kFuzzedReaders{{{"cases", fuzz_cases},
                                                      {"replies", fuzz_replies},
                                                      {"baselines", fuzz_baselines},
                                                      {"results", fuzz_results},
                                                      {"npy", fuzz_npy, false},
                                                      {"models", fuzz_models, false}}};

}  // namespace

const FuzzedReader& fuzzed_reader_named(std::string_view name) {
  std::vector<std::string> known;
  for (const FuzzedReader& reader : kFuzzedReaders) {
    if (reader.name == name) return reader;
    known.emplace_back(reader.name);
  }
  throw InputError(unknown_name("reader", name, known));
}

}  // namespace poolcheck::trials
