#include "poolcheck/suites/baseline_update.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/formats/tensor_json.hpp"
#include "poolcheck/suites/baseline.hpp"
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
  if (!finding.parts.empty()) entry["parts"] = finding.parts;
  const Cause* cause = finding.cause ? &cause_named(*finding.cause) : nullptr;
  if (cause != nullptr) entry["cause"] = cause->name;
  if (cause != nullptr && cause->symptom == Cause::Symptom::wrong_answer) return entry;
  entry["ops"] = finding.ops;
  const bool has_trigger = cause != nullptr && cause->symptom != Cause::Symptom::observed;
  const bool is_about_types = has_trigger ? cause->name.ends_with("element-type")
                                          : finding.count >= kFailuresToShowAllTypes;
  if (is_about_types && !finding.types.empty()) entry["dtypes"] = finding.types;
  if (has_trigger) return entry;
  // One slip can spoil values in one case, and only indices in another. A part whose name was
  // withheld can have any kinds.
  if (cause != nullptr || (finding.wrong_elements.empty() && finding.parts.empty()))
    entry["kind"] = name(finding.kind);
  if (!finding.situations.empty()) entry["situations"] = finding.situations;
  return entry;
}

std::set<std::string> ids_of(const Json& entry) {
  std::set<std::string> ids;
  for (const std::string& part : optional_names(entry, "parts")) ids.insert(lower_case(part));
  if (const Json* id = find_member(entry, "id")) ids.insert(lower_case(id->get<std::string>()));
  return ids;
}

/// Makes `entry` cover what `old`, which is for the same finding, has covered.
void widen(Json& entry, const Json& old) {
  entry["reason"] = old.at("reason");
  std::set<std::string> ids = ids_of(entry);
  ids.merge(ids_of(old));
  entry["id"] = old.at("id");
  if (ids.size() > 1) entry["parts"] = ids;
  for (const char* key : {"ops", "dtypes", "situations"}) {
    std::vector<std::string> names = optional_names(entry, key);
    std::vector<std::string> former = optional_names(old, key);
    for (std::string& one : former) {
      if (key == std::string_view("dtypes")) one = name(parse_element_type(one));
      if (key == std::string_view("situations")) one = lower_case(one);
    }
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

/// An entry, and the comments above it or in it.
struct Paragraph {
  Json entry;
  std::vector<std::string> comments;
};

std::string comment_lines(const std::vector<std::string>& comments, std::string_view indent) {
  std::string text;
  for (const std::string& comment : comments) text.append(indent).append(comment).append("\n");
  return text;
}

/// A key a line, so that a review shows what changed.
std::string list_text(const std::vector<Paragraph>& paragraphs) {
  std::vector<std::string> texts;
  for (const auto& [entry, comments] : paragraphs) {
    std::vector<std::string> lines;
    for (const auto& member : entry.items())
      lines.push_back(
          fmt::format("      {}: {}", to_text(Json(member.key())), to_text(member.value())));
    texts.push_back(fmt::format("\n{}    {{\n{}\n    }}", comment_lines(comments, "    "),
                                fmt::join(lines, ",\n")));
  }
  return fmt::format("[{}{}]", fmt::join(texts, ","), paragraphs.empty() ? "" : "\n  ");
}

class Update {
 public:
  explicit Update(const std::filesystem::path& file) : source_(printable(file.string())) {
    if (!std::filesystem::exists(file)) return;
    Baseline baseline;
    baseline.add_file(file);
    edition_ = baseline.edition();
    std::ifstream text = open_for_reading(file, kMostBaselineBytes);
    JsonStream stream(text, source_, kMostBaselineBytes);
    const Json old = stream.only_value();
    const std::map<const Json*, LineRange> lines = stream.lines_of_objects(old);
    auto comment = stream.comments().begin();
    const auto comments_up_to = [&](std::int64_t line) {
      std::vector<std::string> comments;
      for (; comment != stream.comments().end() && comment->line <= line; ++comment)
        comments.push_back(comment->text);
      return comments;
    };
    heading_ = comments_up_to(lines.at(&old).first - 1);
    for (const auto& list : old.items()) {
      if (!list.value().is_array()) continue;
      for (const Json& entry : list.value()) {
        (list.key() == "retired" ? retired_ : entries_)
            .push_back({entry, comments_up_to(lines.at(&entry).last)});
      }
    }
    ending_ = comments_up_to(INT64_MAX);
  }

  /// Returns the reason.
  std::string accept(const Finding& finding, const Result& result) {
    Paragraph fresh{entry_of(finding)};
    const auto is_its = [&](const Paragraph& old) {
      return (find_member(old.entry, "parts") == nullptr || !finding.cause) &&
             (find_member(old.entry, "cause") == nullptr || finding.cause) &&
             std::ranges::any_of(ids_of(old.entry),
                                 [&](const std::string& id) { return finding.has_id(id); });
    };
    for (std::size_t number = 0; number < entries_.size(); ++number) {
      if (!is_its(entries_[number]) || use_of(number, result) == nullptr) continue;
      widen(fresh.entry, entries_[number].entry);
      entries_[number].entry = fresh.entry;
      touched_.push_back(number);
      return fresh.entry.at("reason");
    }
    if (const auto old = std::ranges::find_if(retired_, is_its); old != retired_.end()) {
      fresh.entry["reason"] = old->entry.at("reason");
      fresh.comments = old->comments;
      retired_.erase(old);
    } else if (const Json* reason = reason_under_alias(finding)) {
      fresh.entry["reason"] = *reason;
    }
    if (std::ranges::none_of(added_, is_its)) added_.push_back(fresh);
    return fresh.entry.at("reason");
  }

  std::string finish(Result& result) {
    std::vector<Paragraph> kept;
    for (std::size_t number = 0; number < entries_.size(); ++number) {
      const Paragraph& old = entries_[number];
      const EntryUse* use = use_of(number, result);
      if (use == nullptr || !use->is_stale() || std::ranges::count(touched_, number) > 0) {
        kept.push_back(old);
      } else if (old.entry.at("reason") != kNoReason || !old.comments.empty()) {
        retired_.push_back(old);
      }
    }
    result.notes.insert(result.notes.begin(),
                        fmt::format("Updated {}: {} added, {} widened, {} retired.", source_,
                                    added_.size(), touched_.size(), entries_.size() - kept.size()));
    result.baseline.clear();
    kept.insert(kept.end(), added_.begin(), added_.end());
    return fmt::format("{}{{\n  \"format\": 1,\n  \"catalogue\": {},\n  \"entries\": {}{}\n}}\n{}",
                       comment_lines(heading_, ""), edition_, list_text(kept),
                       retired_.empty() ? "" : ",\n  \"retired\": " + list_text(retired_),
                       comment_lines(ending_, ""));
  }

 private:
  /// Such an entry is not widened, as it may cover other findings too.
  const Json* reason_under_alias(const Finding& finding) const {
    if (finding.cause) return nullptr;
    for (const std::vector<Paragraph>* list : {&entries_, &retired_}) {
      for (const Paragraph& old : *list) {
        const Json* id = find_member(old.entry, "id");
        if (id != nullptr && id->is_string() &&
            std::ranges::count(finding.aliases, id->get<std::string>()) > 0)
          return &old.entry.at("reason");
      }
    }
    return nullptr;
  }

  const EntryUse* use_of(std::size_t number, const Result& result) const {
    const auto use = std::ranges::find(
        result.baseline, fmt::format("{}: entries[{}]", source_, number), &EntryUse::place);
    return use == result.baseline.end() ? nullptr : &*use;
  }

  std::string source_;
  int edition_ = kNewestEdition;      ///< As in the run, which had this file.
  std::vector<std::string> heading_;  ///< The comments before the baseline.
  std::vector<std::string> ending_;   ///< Those after its last entry.
  std::vector<Paragraph> entries_;
  std::vector<Paragraph> retired_;
  std::vector<Paragraph> added_;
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
