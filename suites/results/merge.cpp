#include "poolcheck/suites/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/generators/shrink.hpp"

namespace poolcheck {
namespace {

/// Each of `options` takes a value.
std::vector<std::string> without_options(const std::vector<std::string>& command,
                                         std::initializer_list<std::string_view> options) {
  std::vector<std::string> kept;
  for (std::size_t word = 0; word < command.size(); ++word) {
    const std::string name = command[word].substr(0, command[word].find('='));
    if (std::ranges::count(options, name) == 0) {
      kept.push_back(command[word]);
    } else if (name == command[word]) {
      ++word;
    }
  }
  return kept;
}

template <class Item>
void append_new(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
}

template <class Item>
void unite(std::vector<Item>& items, const std::vector<Item>& more) {
  append_new(items, more);
  std::ranges::sort(items);
}

void keep_common(std::vector<std::string>& items, const std::vector<std::string>& others) {
  std::erase_if(items,
                [&](const std::string& item) { return std::ranges::count(others, item) == 0; });
}

void add_finding(Finding& sum, Finding more) {
  constexpr std::size_t kMostListed = 10;
  if (sum.id != more.id) unite(more.parts, {sum.id, more.id});
  const auto drawbacks = [](const Finding& one) { return std::pair(one.accepted(), one.flaky); };
  const bool is_plainer = is_simpler(more.shrunk, sum.shrunk) ||
                          (!is_simpler(sum.shrunk, more.shrunk) && more.id < sum.id);
  if (drawbacks(more) == drawbacks(sum) ? is_plainer : drawbacks(more) < drawbacks(sum))
    std::swap(sum, more);
  unite(sum.parts, more.parts);
  sum.count += more.count;
  sum.accepted_count += more.accepted_count;
  unite(sum.reasons, more.reasons);
  unite(sum.opsets, more.opsets);
  unite(sum.ops, more.ops);
  unite(sum.aliases, more.aliases);
  append_new(sum.origins, more.origins);
  sum.origins.resize(std::min(sum.origins.size(), kMostListed));
  keep_common(sum.conditions, more.conditions);
  keep_common(sum.situations, more.situations);
  if (sum.types.empty() || more.types.empty()) return sum.types.clear();
  unite(sum.types, more.types);
}

/// A finding with several parts can tie several others together.
void add_to_findings(std::vector<Finding>& findings, Finding more) {
  const auto same = std::ranges::stable_partition(findings, [&](const Finding& one) {
    return one.target != more.target || one.cause != more.cause || !one.shares_id_with(more);
  });
  for (Finding& earlier : same) {
    std::swap(earlier, more);
    add_finding(more, std::move(earlier));
  }
  findings.erase(same.begin(), same.end());
  findings.push_back(std::move(more));
}

/// Adds each of `more` to the item with its key, or else appends it.
template <class Item, class Key, class Add>
void add_by(std::vector<Item>& items, std::vector<Item> more, Key key, Add add) {
  for (Item& item : more) {
    const auto present = std::ranges::find(items, key(item), key);
    if (present == items.end()) {
      items.push_back(std::move(item));
    } else {
      add(*present, std::move(item));
    }
  }
}

/// Each processor of the two lists once, in an order that does not depend on that of the shards.
std::string united_cpus(const std::string& some, const std::string& others) {
  constexpr std::string_view kSeparator = "; ";
  std::vector<std::string_view> cpus;
  for (std::string_view rest : {std::string_view(some), std::string_view(others)}) {
    while (!rest.empty()) {
      const std::string_view cpu = rest.substr(0, rest.find(kSeparator));
      unite(cpus, {cpu});
      rest.remove_prefix(std::min(rest.size(), cpu.size() + kSeparator.size()));
    }
  }
  return fmt::to_string(fmt::join(cpus, kSeparator));
}

/// "3, 5-9"
std::string ranges_text(const std::vector<std::int64_t>& numbers) {
  std::vector<std::string> parts;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    parts.push_back(first == last ? std::to_string(numbers[first])
                                  : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

bool has_evidence(const NamedResult& part) {
  return part.result.findings.empty() || !part.result.evidence.groups.empty();
}

Result merge_shards(std::vector<NamedResult> shards) {
  const auto number_of_shard = [](const NamedResult& part) { return part.result.run.shard; };
  std::ranges::stable_sort(shards, {}, number_of_shard);
  const std::int64_t count = shards.front().result.run.shard_count;
  const auto twin = std::ranges::adjacent_find(shards, {}, number_of_shard);
  if (twin != shards.end()) {
    const bool has_same_seed = twin->result.run.seed == std::next(twin)->result.run.seed;
    throw InputError(fmt::format("shard {}/{} is repeated: {} and {} {}", twin->result.run.shard,
                                 count, in_quotes(twin->name), in_quotes(std::next(twin)->name),
                                 has_same_seed ? "hold the same cases" : "both hold it"));
  }
  std::vector<std::int64_t> missing;
  for (std::int64_t shard = 0; shard < count; ++shard) {
    if (!std::ranges::binary_search(shards, shard, {}, number_of_shard)) missing.push_back(shard);
  }

  const bool is_exact = count > 1 && std::ranges::all_of(shards, has_evidence);
  Evidence evidence;
  for (NamedResult& shard : shards) evidence.merge(std::exchange(shard.result.evidence, {}));
  Result sum = std::move(shards.front().result);
  for (NamedResult& shard : std::span(shards).subspan(1)) add_result(sum, std::move(shard.result));
  if (is_exact) draw_conclusions(evidence, sum);
  // Running it again must not overwrite a shard.
  if (count > 1) sum.run.command = without_options(sum.run.command, {"--shard", "--out"});
  sum.run.shard = 0;
  sum.run.shard_count = 1;
  if (!missing.empty()) {
    sum.run.is_incomplete = true;
    sum.notes.insert(
        sum.notes.begin(),
        missing.size() == 1
            ? fmt::format("Shard {}/{} is missing.", missing.front(), count)
            : fmt::format("Shards {} of {} are missing.", ranges_text(missing), count));
  }
  return sum;
}

/// A sum over several seeds has none. Only its duration then tells it from another such sum.
auto cases_key(const RunInfo& run) {
  const bool has_many_seeds = !run.seed && run.suite != "replay" && run.suite != "scan";
  return std::tuple(run.suite, run.poolcheck_version, settings_of(run),
                    has_many_seeds ? run.seconds : 0);
}

/// One run can come twice without a repeated shard: as `shard-*` and as what was merged from them.
void refuse_overlap(const std::vector<std::vector<NamedResult>>& runs) {
  for (auto one = runs.begin(); one != runs.end(); ++one) {
    for (auto other = runs.begin(); other != one; ++other) {
      const NamedResult& first = other->front();
      const NamedResult& second = one->front();
      if (first.result.run.seed != second.result.run.seed ||
          cases_key(first.result.run) != cases_key(second.result.run))
        continue;
      throw InputError(fmt::format(
          "{} and {} are of one run, cut into {} and into {}; name each of its shards once",
          in_quotes(first.name), in_quotes(second.name), first.result.run.shard_count,
          second.result.run.shard_count));
    }
  }
}

}  // namespace

std::vector<std::string> settings_of(const RunInfo& run) {
  std::vector<std::string> words =
      without_options(run.command, {"--shard", "--out", "--jobs", "--time", "--corpus", "--seed"});
  if (run.suite == "fuzz") words = without_options(words, {"--cases"});
  for (const char* flag : {"--resume", "--update-baseline", "--no-config"}) std::erase(words, flag);
  // An option is one item with its value, so that neither `=` nor the order of options matters.
  std::vector<std::string> settings;
  for (std::size_t word = 1; word < words.size(); ++word) {
    if (settings.empty() || words[word].starts_with("--")) {
      settings.push_back(words[word]);
    } else {
      settings.back() += "=" + words[word];
    }
  }
  std::ranges::stable_sort(settings, {}, [](const std::string& setting) {
    return setting.substr(0, setting.find('='));
  });
  return settings;
}

void add_result(Result& sum, Result more) {
  if (sum.run.seed != more.run.seed) sum.run.seed.reset();
  sum.run.seconds += more.run.seconds;
  sum.run.is_incomplete = sum.run.is_incomplete || more.run.is_incomplete;
  sum.run.is_large = sum.run.is_large || more.run.is_large;
  if (sum.run.types != more.run.types) sum.run.types.clear();
  sum.run.cpu = united_cpus(sum.run.cpu, more.run.cpu);
  // Layers of one result can be alike in every way, so only those of the other are passed over.
  std::erase_if(more.layers,
                [&](const Layer& layer) { return std::ranges::count(sum.layers, layer) > 0; });
  sum.layers.insert(sum.layers.end(), more.layers.begin(), more.layers.end());
  sum.cases += more.cases;
  sum.invalid_cases += more.invalid_cases;
  sum.stored_answers += more.stored_answers;
  sum.coverage.merge(more.coverage);
  append_new(sum.notes, more.notes);
  add_by(
      sum.targets, std::move(more.targets), [](const TargetSummary& one) { return one.name; },
      [&](TargetSummary& target, const TargetSummary& other) {
        target.add(other);
        if (other.version == target.version) return;
        append_new(sum.notes,
                   {fmt::format("The results are of different versions of {}: {} and {}.",
                                target.name, target.version, other.version)});
      });
  const auto cell_key = [](const Cell& cell) { return std::tie(cell.opset, cell.op, cell.target); };
  add_by(sum.cells, std::move(more.cells), cell_key,
         [](Cell& cell, const Cell& other) { cell.tally += other.tally; });
  std::ranges::sort(sum.cells, {}, cell_key);
  add_by(
      sum.baseline, std::move(more.baseline), [](const EntryUse& use) { return use.place; },
      [](EntryUse& use, const EntryUse& other) {
        use.tried += other.tried;
        use.covered += other.covered;
      });
  for (Finding& finding : more.findings) add_to_findings(sum.findings, std::move(finding));
  sort_findings(sum.findings);
}

Result merge_results(std::vector<NamedResult> parts) {
  std::vector<std::vector<NamedResult>> runs;
  const auto key_of_run = [](const NamedResult& part) {
    const RunInfo& run = part.result.run;
    // The shards of a fuzzing run may each draw a seed. Two whole ones of one seed are the same.
    const bool has_own_seed = run.suite == "fuzz" && run.shard_count > 1;
    return std::tuple(cases_key(run), has_own_seed ? std::nullopt : run.seed, run.shard_count);
  };
  for (NamedResult& part : parts) {
    const auto run = std::ranges::find(
        runs, key_of_run(part), [&](const auto& shards) { return key_of_run(shards.front()); });
    (run == runs.end() ? runs.emplace_back() : *run).push_back(std::move(part));
  }
  refuse_overlap(runs);
  Result sum = merge_shards(std::move(runs.at(0)));
  for (std::vector<NamedResult>& run : std::span(runs).subspan(1))
    add_result(sum, merge_shards(std::move(run)));
  if (runs.size() > 1) {
    sum.notes.push_back(fmt::format(
        "This adds up {} runs that differ in seed, options or version. The command is the first's.",
        runs.size()));
  }
  return sum;
}

}  // namespace poolcheck
