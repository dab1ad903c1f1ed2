#include "poolcheck/formats/case_files.hpp"

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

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
  std::ifstream file = open_regular_file(settings, kMostModelBytes);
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
  try {
    std::ifstream file = open_regular_file(path, kMostJsonBytes);
    const Json json = JsonStream(file, "").only_value();
    return !json.contains("findings") && !json.contains("url");
  } catch (const InputError&) {
    // It holds several cases, or reading it as cases will say what is wrong.
    return true;
  }
}

std::string unreadable(const fs::filesystem_error& error) {
  return "cannot read " + in_quotes(error.path1().string()) + ": " + error.code().message();
}

void read_case_text(std::istream& text, const std::string& source, const fs::path& folder,
                    const TakeCase& take, const TakeBadCase& take_bad) {
  JsonStream values(text, source);
  while (true) {
    try {
      Json json;
      if (!values.next(json)) return;
      const std::string place = values.place();
      at_place(place, [&] {
        StoredCase stored{case_from_file_json(json, folder), place};
        json = {};  // It is several times the size of the case.
        take(std::move(stored));
      });
    } catch (const InputError& error) {
      take_bad({error.what(), values.has_reached_value()});
    }
  }
}

class Collector {
 public:
  Collector(const TakeCase& take, const TakeBadCase& take_bad) : take_(take), take_bad_(take_bad) {}

  void add(const fs::path& path) {
    if (fs::is_directory(path)) return add_folder(path);
    if (path.extension() == ".onnx") {
      throw InputError(in_quotes(path.string()) +
                       " is a model, not a case file; for an ONNX backend test, name its folder");
    }
    for_each_case(path, take_, take_bad_);
  }

  StoredCases left_out() { return std::move(found_); }

 private:
  void add_folder(const fs::path& folder) {
    // Links can lead in a circle.
    if (!visited_.insert(fs::canonical(folder)).second) return;
    if (fs::exists(folder / "model.onnx")) return add_backend_test(folder);
    std::vector<fs::path> entries(fs::directory_iterator(folder), {});
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) go_on_after([&] { add_entry(entry); });
  }

  void add_entry(const fs::path& entry) {
    const std::string name = entry.filename().string();
    if (name.starts_with("test_data_set_") && fs::exists(entry / "input_0.pb")) {
      found_.skipped.push_back(printable(entry.string()) + ": there is no model.onnx beside it");
    } else if (!name.starts_with('.') && (fs::is_directory(entry) || is_case_file(entry))) {
      add(entry);
    }
  }

  void add_backend_test(const fs::path& folder) {
    go_on_after([&] { read_backend_test(folder, comparison_for(folder), found_); });
    for (StoredCase& stored : std::exchange(found_.cases, {})) {
      const std::string place = stored.place;
      go_on_after([&] { at_place(place, [&] { take_(std::move(stored)); }); });
    }
  }

  void go_on_after(const std::function<void()>& action) const {
    try {
      action();
    } catch (const InputError& error) {
      take_bad_({error.what(), false});
    } catch (const fs::filesystem_error& error) {
      take_bad_({unreadable(error), false});
    }
  }

  const TakeCase& take_;
  const TakeBadCase& take_bad_;
  StoredCases found_;
  std::set<fs::path> visited_;
};

}  // namespace

void refuse_bad_case(const BadCase& bad) { throw InputError(bad.message); }

void for_each_case(const fs::path& file, const TakeCase& take) {
  for_each_case(file, take, refuse_bad_case);
}

void for_each_case(const fs::path& file, const TakeCase& take, const TakeBadCase& take_bad) {
  if (file == "-") return read_case_text(std::cin, "<stdin>", {}, take, take_bad);
  std::ifstream text = open_for_reading(file, kMostJsonBytes);
  // A pipe, such as a shell's <(...), is in no folder of its own.
  std::error_code ignored;
  const fs::path folder = fs::is_regular_file(file, ignored) ? file.parent_path() : fs::path();
  read_case_text(text, printable(file.string()), folder, take, take_bad);
}

StoredCases read_cases(const std::vector<fs::path>& paths) {
  std::vector<StoredCase> cases;
  StoredCases found = stream_cases(
      paths, [&](StoredCase stored) { cases.push_back(std::move(stored)); }, refuse_bad_case);
  found.cases = std::move(cases);
  return found;
}

StoredCases stream_cases(const std::vector<fs::path>& paths, const TakeCase& take,
                         const TakeBadCase& take_bad) {
  Collector collector(take, take_bad);
  try {
    for (const fs::path& path : paths) collector.add(path);
  } catch (const fs::filesystem_error& error) {
    throw InputError(unreadable(error));
  }
  return collector.left_out();
}

}  // namespace poolcheck
