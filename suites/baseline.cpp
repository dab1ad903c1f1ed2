#include "poolcheck/suites/baseline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <sstream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/formats/tensor_json.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/diagnosis/cause.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

constexpr std::int64_t kBaselineFormat = 1;

constexpr std::array kShipped{
#include "libtorch.json.inc"
    ,
#include "mindspore.json.inc"
    ,
#include "onnx-reference.json.inc"
    ,
#include "onnxruntime.json.inc"
    ,
#include "openvino.json.inc"
    ,
#include "tract.json.inc"
};

VersionNumbers version_numbers(std::string_view text) {
  VersionNumbers numbers;
  while (true) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    const auto number = parse_whole<int>(digits);
    if (number) numbers.push_back(*number);
    text.remove_prefix(digits.size());
    if (!number || !text.starts_with('.')) return numbers;
    text.remove_prefix(1);
  }
}

VersionNumbers read_version(const Json& versions, const char* key) {
  const Json* member = find_member(versions, key);
  if (member == nullptr) return {};
  const std::string text = expect_string(*member, key);
  VersionNumbers numbers = version_numbers(text);
  if (numbers.empty() || fmt::format("{}", fmt::join(numbers, ".")) != text)
    throw InputError(
        fmt::format(R"({} must be a version such as "2.14", not {})", key, describe(*member)));
  // So that "2.0" does not come after "2".
  while (numbers.size() > 1 && numbers.back() == 0) numbers.pop_back();
  return numbers;
}

BaselineEntry read_entry(const Json& json) {
  expect_object(json, "an entry",
                {"reason", "target", "versions", "opsets", "ops", "dtypes", "situations", "without",
                 "kind", "rule", "paths", "cause", "id", "parts", "note"});
  BaselineEntry entry;
  entry.reason = expect_string(expect_member(json, "reason"), "reason");
  if (entry.reason.empty()) throw InputError("reason is empty");
  entry.target = expect_string(expect_member(json, "target"), "target");
  if (const Json* versions = find_member(json, "versions")) {
    expect_object(*versions, "versions", {"from", "before"});
    entry.from_version = read_version(*versions, "from");
    entry.before_version = read_version(*versions, "before");
  }
  for (const std::string& name : optional_names(json, "opsets"))
    entry.selection.opsets.push_back(parse_opset(name));
  entry.selection.ops = optional_names(json, "ops");
  for (const std::string& name : optional_names(json, "dtypes"))
    entry.selection.types.push_back(parse_element_type(name));
  entry.selection.check();
  for (const std::string& name : optional_names(json, "situations"))
    entry.situations.push_back(&situation_named(lower_case(name)));
  for (const std::string& name : optional_names(json, "without"))
    entry.without.push_back(&situation_named(lower_case(name)));
  if (const Json* kind = find_member(json, "kind"))
    entry.kind = kind_named(lower_case(expect_string(*kind, "kind")));
  if (const Json* rule = find_member(json, "rule"))
    entry.rule = &rule_named(lower_case(expect_string(*rule, "rule")));
  entry.paths = optional_names(json, "paths");
  if (const Json* cause = find_member(json, "cause"))
    entry.cause = &cause_named(lower_case(expect_string(*cause, "cause")));
  if (const Json* id = find_member(json, "id")) {
    entry.id = lower_case(expect_string(*id, "id"));
    if (entry.id.empty()) throw InputError("id is empty");
  }
  for (const std::string& part : optional_names(json, "parts"))
    entry.parts.push_back(lower_case(part));
  if (!entry.parts.empty() && (entry.id.empty() || entry.cause != nullptr))
    throw InputError("parts is for an entry with an id and no cause");
  if (const Json* note = find_member(json, "note")) expect_string(*note, "note");
  return entry;
}

int read_edition(const Json& json) {
  const Json* member = find_member(json, "catalogue");
  const std::int64_t edition = member == nullptr ? 1 : expect_integer(*member, "catalogue");
  if (edition < 1 || edition > kNewestEdition) {
    throw InputError(
        fmt::format("catalogue is {}, but this poolcheck knows 1 to {}", edition, kNewestEdition));
  }
  return static_cast<int>(edition);
}

struct BaselineFile {
  int edition = 1;
  std::vector<BaselineEntry> entries;
};

BaselineFile read_baseline(std::istream& text, const std::string& source) {
  BaselineFile file;
  JsonStream stream(text, source, kMostBaselineBytes);
  const Json json = stream.only_value();
  const std::map<const Json*, LineRange> lines = stream.lines_of_objects(json);
  at_place(stream.place(), [&] {
    expect_format(json, "baseline", kBaselineFormat);
    expect_object(json, "a baseline", {"format", "catalogue", "entries", "retired"});
    file.edition = read_edition(json);
    expect_array(json, "entries");
    if (find_member(json, "retired") != nullptr) expect_array(json, "retired");
  });
  const auto read_list = [&](const char* key) {
    std::vector<BaselineEntry> entries;
    for (const Json& entry : json.at(key)) {
      const std::string item = fmt::format("{}[{}]", key, entries.size());
      const std::string line =
          entry.is_object() ? fmt::format("{}:{}", source, lines.at(&entry).first) : source;
      const std::string place_with_line = fmt::format("{}: {}", line, item);
      entries.push_back(at_place(place_with_line, [&] { return read_entry(entry); }));
      entries.back().place = fmt::format("{}: {}", source, item);
      entries.back().place_with_line = place_with_line;
    }
    return entries;
  };
  if (find_member(json, "retired") != nullptr) read_list("retired");
  file.entries = read_list("entries");
  for (const BaselineEntry& entry : file.entries) {
    if (entry.cause != nullptr) file.edition = std::max(file.edition, entry.cause->edition);
  }
  return file;
}

}  // namespace

bool BaselineEntry::names(const std::string& target_name) const {
  return lower_case(target_name) == lower_case(target) ||
         lower_case(identity_of(target_name)) == lower_case(target);
}

bool BaselineEntry::is_about(const std::string& name, const std::string& version_text) const {
  const VersionNumbers version = version_numbers(version_text);
  return names(name) && version >= from_version &&
         (before_version.empty() || version < before_version);
}

bool BaselineEntry::describes(const Case& question, const SituationSet& present) const {
  const auto occurs = [&](const Situation* situation) { return present[number_of(*situation)]; };
  return selection.includes(question) && std::ranges::all_of(situations, occurs) &&
         std::ranges::none_of(without, occurs);
}

bool BaselineEntry::accepts(const Finding& finding) const {
  if (cause != nullptr) return finding.cause == cause->name;
  return id.empty() || id == finding.id ||
         (!finding.cause && (has_part(finding.id) || std::ranges::count(finding.aliases, id) > 0));
}

bool BaselineEntry::has_part(const std::string& part) const {
  return std::ranges::count(parts, part) > 0;
}

bool BaselineEntry::covers(const Incident& incident) const {
  if (!selection.includes(incident.expectation.question()) ||
      !is_about(incident.target, incident.target_version))
    return false;
  if ((kind && kind != incident.failure.kind) ||
      (rule != nullptr && !incident.failure.may_break(*rule)))
    return false;
  const auto is_listed = [&](const std::string& path) {
    return std::ranges::find(paths, path) != paths.end();
  };
  if (!paths.empty() && (incident.paths.empty() || !std::ranges::all_of(incident.paths, is_listed)))
    return false;
  const auto occurs = [&](const Situation* situation) {
    return occurs_in(*situation, incident.expectation);
  };
  return std::ranges::all_of(situations, occurs) && std::ranges::none_of(without, occurs);
}

void Baseline::add_shipped() {
  for (const char* shipped : kShipped) {
    std::istringstream text(shipped);
    std::vector<BaselineEntry> entries = read_baseline(text, "the shipped baseline").entries;
    for (BaselineEntry& entry : entries) entry.is_shipped = true;
    append(std::move(entries));
  }
}

void Baseline::add_file(const std::filesystem::path& path) {
  std::ifstream file = open_for_reading(path, kMostBaselineBytes);
  add(file, printable(path.string()));
}

void Baseline::add(std::istream& text, const std::string& source) {
  BaselineFile file = read_baseline(text, source);
  if (!std::ranges::all_of(file.entries, &BaselineEntry::is_plain)) {
    if (edition_ && edition_ != file.edition) {
      throw InputError(fmt::format(
          R"({} is of catalogue {}, and {} of {}. Raise "catalogue" in the older, and update it)",
          edition_source_, *edition_, source, file.edition));
    }
    edition_ = file.edition;
    edition_source_ = source;
  }
  append(std::move(file.entries));
}

void Baseline::append(std::vector<BaselineEntry> entries) {
  std::ranges::move(entries, std::back_inserter(entries_));
  for (BaselineEntry& entry : entries_) {
    if (entry.cause != nullptr && entry.cause->edition <= edition())
      entry.cause = &cause_named(entry.cause->name, edition());
  }
}

int Baseline::edition() const { return edition_.value_or(kNewestEdition); }

const BaselineEntry* Baseline::cover_of(const Incident& incident) const {
  const auto found = std::ranges::find_if(entries_, [&](const BaselineEntry& entry) {
    return entry.is_plain() && entry.covers(incident);
  });
  return found == entries_.end() ? nullptr : &*found;
}

}  // namespace poolcheck
