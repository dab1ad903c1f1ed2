#include "poolcheck/reports/reproducers/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/draft.hpp"
#include "poolcheck/reports/reproducers/manifest.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

namespace fs = std::filesystem;

std::string tensor_digest(const Tensor& tensor) {
  const auto bytes = tensor.bytes();
  return fmt::format("{} {} {}", name(tensor.type()), to_string(tensor.shape()),
                     checksum({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

std::string answer_digest(const std::optional<Answer>& answer) {
  if (!answer) return "";
  const auto* outputs = std::get_if<Outputs>(&*answer);
  if (outputs == nullptr) return to_text(*answer);
  return tensor_digest(outputs->output) +
         (outputs->indices ? tensor_digest(*outputs->indices) : "");
}

/// Changes with anything that the reproducers show, and with the build that writes them. They show
/// no counts, which is what a fuzzing run keeps changing.
std::uint64_t source_of(const Result& result, const Finding& finding) {
  std::error_code ignored;
  const auto built = fs::last_write_time("/proc/self/exe", ignored).time_since_epoch().count();
  const Case& question = finding.shrunk;
  const auto target = std::ranges::find(result.targets, finding.target, &TargetSummary::name);
  const std::vector<std::string> parts{
      fmt::format("{} {} {}", built, name(finding.kind), finding.flaky),
      result.run.poolcheck_version,
      program_of(result.run),
      replay_options(result.run, finding),
      target == result.targets.end() ? "" : target->version + target->capabilities,
      to_text(Case{
          question.opset, question.op, question.attributes, question.indices, {}, question.name}),
      tensor_digest(question.input),
      answer_digest(question.expected),
      answer_digest(finding.actual),
      finding.message,
      finding.rule.id,
      cause_text(finding),
      opsets_text(finding),
      joined(finding.paths),
      joined(finding.types)};
  return checksum(joined(parts, "\n")) | 1U;
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_complete(const fs::path& folder, const Manifest& manifest) {
  return !manifest.entries.empty() &&
         std::ranges::all_of(manifest.entries, [&](const Manifest::Entry& entry) {
           std::error_code error;
           return fs::file_size(folder / entry.file, error) == entry.size && !error;
         });
}

/// Removes what `old` owns and `kept` does not list, and the folders that this empties.
void remove_leftovers(const fs::path& folder, const Manifest& old, const Manifest& kept) {
  for (const Manifest::Entry& entry : old.entries) {
    if (std::ranges::count(kept.entries, entry.file, &Manifest::Entry::file) > 0) continue;
    std::error_code error;
    if (old.owns(folder, entry.file)) fs::remove(folder / entry.file, error);
    if (error) fail_to("remove", folder / entry.file, error);
    fs::path inner = fs::path(entry.file).parent_path();
    while (!inner.empty() && remove_empty_folder(folder / inner)) inner = inner.parent_path();
  }
}

void put(const fs::path& path, std::string_view content) {
  make_folder(path.parent_path());
  Draft draft(path, content.starts_with("#!") ? Draft::Mode::program : Draft::Mode::data);
  // They can be made again from results.json, and there may be thousands.
  draft.write(content, Draft::Durability::cached);
  draft.publish();
}

void update_folder(const fs::path& folder, const Result& result, const Finding& finding) {
  const Manifest old = read_manifest(folder);
  Manifest next{source_of(result, finding)};
  if (old.source == next.source && is_complete(folder, old)) return;
  if (has_foreign_manifest(folder)) refuse_to_replace(folder / kManifestFile);

  std::vector<Reproducer> changed;
  for (Reproducer& reproducer : reproducers_of(result, finding, LongFiles::filled)) {
    Manifest::Entry entry{reproducer.file, reproducer.content.size(), checksum(reproducer.content)};
    const auto is_in_place = [&] { return Manifest{0, {entry}}.owns(folder, entry.file); };
    while (is_taken(folder / entry.file) && !is_in_place() && !old.owns(folder, entry.file))
      entry.file += ".new";
    next.entries.insert(entry);
    reproducer.file = entry.file;
    if (!is_in_place()) changed.push_back(std::move(reproducer));
  }
  // Whenever the run ends, the manifest claims every file, old or new.
  Manifest both{0, old.entries};
  both.entries.insert(next.entries.begin(), next.entries.end());
  put(folder / kManifestFile, manifest_text(both, folder));
  for (const Reproducer& reproducer : changed) put(folder / reproducer.file, reproducer.content);
  remove_leftovers(folder, old, next);
  put(folder / kManifestFile, manifest_text(next, folder));
}

void clear_folder(const fs::path& folder) {
  const Manifest old = read_manifest(folder);
  if (old.entries.empty()) return;
  remove_leftovers(folder, old, {});
  std::error_code ignored;
  fs::remove(folder / kManifestFile, ignored);
  remove_empty_folder(folder);
}

}  // namespace

void write_reproducers(const Result& result, const fs::path& out) {
  std::vector<fs::path> folders;
  folders.reserve(result.findings.size());
  for (const Finding& finding : result.findings)
    folders.push_back(out / reproducer_folder(result, finding));

  const fs::path root = out / kReproducersFolder;
  std::vector<fs::path> stale;
  std::error_code error;
  for (fs::directory_iterator entry(root, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    // A link may lead to the reproducers of another run.
    if (!entry->is_symlink(ignored) && std::ranges::count(folders, entry->path()) == 0)
      stale.push_back(entry->path());
  }
  for (const fs::path& folder : stale) clear_folder(folder);
  if (!stale.empty()) remove_empty_folder(root);

  for (std::size_t number = 0; number < folders.size(); ++number)
    update_folder(folders[number], result, result.findings[number]);
}

}  // namespace poolcheck::reports
