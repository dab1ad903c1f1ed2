#include "poolcheck/formats/case_files.hpp"

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/formats/onnx_backend.hpp"

namespace poolcheck {
namespace {

namespace fs = std::filesystem;

/// The tolerances that the test's data.json may set.
BackendComparison comparison_for(const fs::path& test) {
  BackendComparison comparison;
  const fs::path settings = test / "data.json";
  if (!fs::exists(settings)) return comparison;
  std::ifstream file = open_for_reading(settings);
  const Json json = JsonStream(file, printable(settings.string())).only_value();
  const auto read = [&](const char* key, double& tolerance) {
    const Json* value = find_member(json, key);
    if (value == nullptr) return;
    if (!value->is_number())
      throw InputError(printable(settings.string()) + ": " + key + " must be a number");
    tolerance = value->get<double>();
  };
  read("rtol", comparison.relative_tolerance);
  read("atol", comparison.absolute_tolerance);
  return comparison;
}

/// Two kinds of JSON file turn up among cases: poolcheck's own results, and the notes in ONNX's
/// whole-model tests that say where to download the model.
bool is_case_file(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".json" && extension != ".jsonl") return false;
  if (path.filename() != "results.json" && path.filename() != "data.json") return true;
  std::ifstream file = open_for_reading(path);
  Json first;
  JsonStream(file, printable(path.string())).next(first);
  return !first.contains("findings") && !first.contains("url");
}

class Collector {
 public:
  void add(const fs::path& path) {
    if (fs::is_directory(path)) return add_folder(path);
    if (path.extension() == ".onnx") {
      throw InputError(in_quotes(path.string()) +
                       " is a model, not a case file; for an ONNX backend test, name its folder");
    }
    for_each_case(path, [&](StoredCase stored) { found_.cases.push_back(std::move(stored)); });
  }

  StoredCases take() { return std::move(found_); }

 private:
  void add_folder(const fs::path& folder) {
    // Links can lead in a circle.
    if (!visited_.insert(fs::canonical(folder)).second) return;
    if (fs::exists(folder / "model.onnx"))
      return read_backend_test(folder, comparison_for(folder), found_);
    std::vector<fs::path> entries(fs::directory_iterator(folder), {});
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) {
      const std::string name = entry.filename().string();
      if (name.starts_with("test_data_set_") && fs::exists(entry / "input_0.pb")) {
        found_.skipped.push_back(printable(entry.string()) + ": there is no model.onnx beside it");
      } else if (!name.starts_with('.') && (fs::is_directory(entry) || is_case_file(entry))) {
        add(entry);
      }
    }
  }

  StoredCases found_;
  std::set<fs::path> visited_;
};

}  // namespace

void for_each_case(const fs::path& file, const std::function<void(StoredCase)>& take) {
  const bool is_standard_input = file == "-";
  std::ifstream opened = is_standard_input ? std::ifstream() : open_for_reading(file);
  JsonStream values(is_standard_input ? std::cin : opened,
                    is_standard_input ? "<stdin>" : printable(file.string()));
  for (Json json; values.next(json);) {
    at_place(values.place(), [&] { take({case_from_json(json), values.place()}); });
  }
}

StoredCases read_cases(const std::vector<fs::path>& paths) {
  Collector collector;
  try {
    for (const fs::path& path : paths) collector.add(path);
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot read " + in_quotes(error.path1().string()) + ": " +
                     error.code().message());
  }
  return collector.take();
}

}  // namespace poolcheck
