#pragma once

#include <filesystem>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/generators/selection.hpp"
#include "poolcheck/generators/situations.hpp"
#include "poolcheck/suites/failure.hpp"

namespace poolcheck {

struct Cause;

/// The numbers that a version starts with: {2, 14, 1} for "2.14.1a0".
using VersionNumbers = std::vector<int>;

/// A failure in its context, as a baseline sees it.
struct Incident {
  const std::string& target;
  const std::string& target_version;
  Expectation& expectation;
  const Failure& failure;
  const std::vector<std::string>& paths;  ///< Empty if there was no answer.
};

/// One accepted fault. It covers the failures that meet all of its conditions.
struct BaselineEntry {
  std::string reason;
  std::string target;
  VersionNumbers from_version;
  VersionNumbers before_version;  ///< Empty for no bound.
  Selection selection;
  std::optional<FailureKind> kind;
  const Rule* rule = nullptr;
  std::vector<const Situation*> situations;
  std::vector<std::string> paths;  ///< If any, no other path may fail.
  /// If set, it covers a failure only as far as that has this cause.
  const Cause* cause = nullptr;
  /// Without a cause: if not empty, it covers only the failures of this finding.
  std::string id;
  std::string place;  ///< "known.json: entries[2]"
  bool is_shipped = false;
  std::vector<const Situation*> without;  ///< The case has none of these.
  std::vector<std::string> parts;         ///< Further ids that it covers, beside `id`.
  std::string place_with_line;            ///< For errors: "known.json:5: entries[2]"

  bool names(const std::string& target_name) const;
  bool is_about(const std::string& name, const std::string& version) const;
  bool describes(const Case& question, const SituationSet& present) const;
  /// By all conditions but the cause and the id, which only diagnosis can tell.
  bool covers(const Incident& incident) const;
  /// By those two.
  bool accepts(const Finding& finding) const;
  bool has_part(const std::string& part) const;
  /// It has neither, so it needs no diagnosis.
  bool is_plain() const { return cause == nullptr && id.empty(); }
};

/// The findings that a team has accepted. Whatever is wrong with a file is an InputError.
class Baseline {
 public:
  /// The entries for the known faults of libtorch and of the other runtimes.
  void add_shipped();
  void add_file(const std::filesystem::path& path);
  void add(std::istream& text, const std::string& source);

  const std::vector<BaselineEntry>& entries() const { return entries_; }
  /// That of the catalogue of causes under which the entries' causes and ids hold.
  int edition() const;
  /// The first plain entry that covers the incident, or null.
  const BaselineEntry* cover_of(const Incident& incident) const;

 private:
  void append(std::vector<BaselineEntry> entries);

  std::vector<BaselineEntry> entries_;
  std::optional<int> edition_;  ///< Set by the first file with an entry that is not plain.
  std::string edition_source_;
};

}  // namespace poolcheck
