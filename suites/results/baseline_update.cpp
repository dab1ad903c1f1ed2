#include "poolcheck/suites/baseline_update.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/suites/diagnosis/cause.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

constexpr const char* kNoReason = "TODO: say why this is accepted";
/// With fewer failures, a type that is affected may not have come up.
constexpr std::int64_t kFailuresToShowAllTypes = 30;

/// A cause that predicts answers is a narrow condition by itself. Anything else gets those that
/// all its failures share.
Json entry_of(const Finding& finding) {
  std::string note = finding.cause ? finding.explanation : finding.message;
  if (!finding.conditions.empty())
    note += fmt::format("; only {}", fmt::join(finding.conditions, ", "));
  Json entry{{"reason", kNoReason},
             {"note", note},
             {"id", finding.id},
             {"target", identity_of(finding.target)},
             {"opsets", Json::array({finding.shrunk.opset.family})}};
  const Cause* cause = finding.cause ? &cause_named(*finding.cause) : nullptr;
  if (cause != nullptr) entry["cause"] = cause->name;
  if (cause != nullptr && cause->symptom == Cause::Symptom::wrong_answer) return entry;
  entry["ops"] = finding.ops;
  const bool has_trigger = cause != nullptr && cause->symptom != Cause::Symptom::observed;
  const bool is_about_types = has_trigger ? cause->name.ends_with("element-type")
                                          : finding.count >= kFailuresToShowAllTypes;
  if (is_about_types && !finding.types.empty()) entry["dtypes"] = finding.types;
  if (has_trigger) return entry;
  entry["kind"] = name(finding.kind);
  if (!finding.situations.empty()) entry["situations"] = finding.situations;
  return entry;
}

/// Makes `entry` cover what `old`, which is for the same finding, has covered.
void widen(Json& entry, const Json& old) {
  entry["reason"] = old.at("reason");
  for (const char* key : {"ops", "dtypes", "situations"}) {
    std::vector<std::string> names = optional_names(entry, key);
    const std::vector<std::string> former = optional_names(old, key);
    if (key == std::string_view("situations") || former.empty() || names.empty()) {
      std::erase_if(names, [&](const auto& one) { return std::ranges::count(former, one) == 0; });
    } else {
      for (const std::string& one : former) {
        if (std::ranges::count(names, one) == 0) names.push_back(one);
      }
    }
    entry[key] = names;
    if (names.empty()) entry.erase(key);
  }
}

/// An entry a paragraph and a key a line, so that a review shows what changed.
std::string list_text(const std::vector<Json>& entries) {
  std::vector<std::string> paragraphs;
  for (const Json& entry : entries) {
    std::vector<std::string> lines;
    for (const auto& member : entry.items())
      lines.push_back(
          fmt::format("      {}: {}", to_text(Json(member.key())), to_text(member.value())));
    paragraphs.push_back(fmt::format("\n    {{\n{}\n    }}", fmt::join(lines, ",\n")));
  }
  return fmt::format("[{}{}]", fmt::join(paragraphs, ","), entries.empty() ? "" : "\n  ");
}

class Update {
 public:
  explicit Update(const std::filesystem::path& file) : source_(printable(file.string())) {
    if (!std::filesystem::exists(file)) return;
    std::ifstream stream = open_for_reading(file);
    const Json old = JsonStream(stream, source_).only_value();
    entries_ = expect_array(old, "entries").get<std::vector<Json>>();
    if (const Json* retired = find_member(old, "retired"))
      retired_ = retired->get<std::vector<Json>>();
  }

  /// Returns the reason.
  std::string accept(const Finding& finding, const Result& result) {
    Json entry = entry_of(finding);
    const auto is_its = [&](const Json& old) { return old.value("id", "") == finding.id; };
    for (std::size_t number = 0; number < entries_.size(); ++number) {
      if (!is_its(entries_[number]) || use_of(number, result) == nullptr) continue;
      widen(entry, entries_[number]);
      entries_[number] = entry;
      touched_.push_back(number);
      return entry.at("reason");
    }
    if (const auto old = std::ranges::find_if(retired_, is_its); old != retired_.end()) {
      entry["reason"] = old->at("reason");
      retired_.erase(old);
    }
    if (std::ranges::none_of(added_, is_its)) added_.push_back(entry);
    return entry.at("reason");
  }

  std::string finish(Result& result) {
    std::vector<Json> kept;
    for (std::size_t number = 0; number < entries_.size(); ++number) {
      const EntryUse* use = use_of(number, result);
      if (use == nullptr || !use->is_stale() || std::ranges::count(touched_, number) > 0) {
        kept.push_back(entries_[number]);
      } else if (entries_[number].at("reason") != kNoReason) {
        retired_.push_back(entries_[number]);
      }
    }
    result.notes.insert(result.notes.begin(),
                        fmt::format("Updated {}: {} added, {} widened, {} retired.", source_,
                                    added_.size(), touched_.size(), entries_.size() - kept.size()));
    result.baseline.clear();
    kept.insert(kept.end(), added_.begin(), added_.end());
    return fmt::format("{{\n  \"format\": 1,\n  \"entries\": {}{}\n}}\n", list_text(kept),
                       retired_.empty() ? "" : ",\n  \"retired\": " + list_text(retired_));
  }

 private:
  const EntryUse* use_of(std::size_t number, const Result& result) const {
    const auto use = std::ranges::find(
        result.baseline, fmt::format("{}: entries[{}]", source_, number), &EntryUse::place);
    return use == result.baseline.end() ? nullptr : &*use;
  }

  std::string source_;
  std::vector<Json> entries_;
  std::vector<Json> retired_;
  std::vector<Json> added_;
  std::vector<std::size_t> touched_;
};

}  // namespace

std::string update_baseline(const std::filesystem::path& file, Result& result) {
  Update update(file);
  // A wrong stored answer is a mistake in a file, which no baseline excuses.
  for (Finding& finding : result.findings) {
    if (finding.accepted() || finding.target == kStoredAnswers) continue;
    std::string reason = update.accept(finding, result);
    if (std::ranges::count(finding.reasons, reason) == 0)
      finding.reasons.push_back(std::move(reason));
    finding.accepted_count = finding.count;
  }
  for (Cell& cell : result.cells) {
    if (cell.target != kStoredAnswers) cell.tally.accepted += std::exchange(cell.tally.failed, 0);
  }
  sort_findings(result.findings);
  return update.finish(result);
}

}  // namespace poolcheck
