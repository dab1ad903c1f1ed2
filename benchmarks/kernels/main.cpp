#include <fmt/format.h>
#include <fnmatch.h>
#include <malloc.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "options.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/processor.hpp"
#include "results.hpp"

namespace poolcheck::bench {
namespace {

/// Keeps the items that a pattern names, or all if there is none. Each pattern must name one.
template <class Item, class NameOf>
void keep_named(std::vector<Item>& items, const std::vector<std::string>& patterns,
                std::string_view what, NameOf name_of) {
  if (patterns.empty()) return;
  const auto matches = [](const std::string& pattern, const std::string& name) {
    return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  };
  std::vector<std::string> known;
  for (const Item& item : items) {
    if (std::ranges::count(known, name_of(item)) == 0) known.push_back(name_of(item));
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(known, [&](const auto& name) { return matches(pattern, name); }))
      throw InputError(unknown_name(what, pattern, known));
  }
  std::erase_if(items, [&](const Item& item) {
    return std::ranges::none_of(
        patterns, [&](const auto& pattern) { return matches(pattern, name_of(item)); });
  });
}

std::vector<Layer> chosen_layers(const Options& options) {
  std::vector<std::filesystem::path> files = options.case_files;
  if (files.empty()) {
    for (const char* group : {"networks", "added", "held-out", "scaling"})
      files.emplace_back(fmt::format("{}/{}.jsonl", POOLCHECK_LAYERS, group));
  }
  std::vector<Layer> layers;
  for (const auto& file : files) {
    for (Layer& layer : read_layers(file)) layers.push_back(std::move(layer));
  }
  keep_named(layers, options.groups, "group", [](const Layer& layer) { return layer.group; });
  keep_named(layers, options.layers, "layer",
             [](const Layer& layer) { return layer.question.name; });
  return layers;
}

std::vector<Contestant> chosen_contestants(const Options& options) {
  if (lower_case(options.instruction_set) == "avx2") {
    ::setenv("ONEDNN_MAX_CPU_ISA", "AVX2", 0);
    ::setenv("ATEN_CPU_CAPABILITY", "avx2", 0);
  }
  std::vector contestants{floor_contestant(), libtorch_contestant(), onednn_contestant(),
                          onnxruntime_contestant(), optimized_contestant(options.instruction_set)};
  keep_named(contestants, options.contestants, "contestant",
             [](const Contestant& contestant) { return contestant.name; });
  for (const auto& file : options.plugins) {
    Contestant plugin = plugin_contestant(file);
    while (std::ranges::count(contestants, plugin.name, &Contestant::name) > 0) plugin.name += "'";
    contestants.push_back(std::move(plugin));
  }
  return contestants;
}

void add_rows(const Layer& layer, const std::vector<Contestant>& contestants,
              const Options& options, std::vector<Row>& rows) {
  const Workload workload(layer);
  for (const Layout layout : options.layouts) {
    const auto timings =
        race(Problem(workload, layout), contestants, options.threads, options.seconds);
    for (const int threads : options.threads) {
      Row& row = rows.emplace_back(
          Row{layer.group, layer.question.name, layout, threads, workload.question.input.size()});
      std::ranges::copy_if(timings, std::back_inserter(row.timings),
                           [&](const Timing& timing) { return timing.threads == threads; });
    }
  }
}

/// To a file beside it first, so that a failed run leaves earlier results as they were.
void write_file(const std::filesystem::path& path, const std::string& text) {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  const std::filesystem::path partial = path.string() + ".partial";
  std::ofstream file(partial);
  file << text;
  file.close();
  if (!file)
    throw InputError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  std::filesystem::rename(partial, path);
}

int exit_status(const std::vector<Row>& rows) {
  bool something_ran = false;
  for (const Row& row : rows) {
    for (const Timing& timing : row.timings) {
      if (timing.status == Timing::Status::wrong && timing.contestant->role == Role::subject)
        return 1;
      something_ran = something_ran || timing.status == Timing::Status::right;
    }
  }
  return something_ran ? 0 : 1;
}

int run_benchmark(const Options& options) {
  // A peer that allocates in each call then gets the same warm memory, and no page faults.
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
  const std::vector<Layer> layers = chosen_layers(options);
  const std::vector<Contestant> contestants = chosen_contestants(options);
  const std::string processor = processor_name();
  fmt::print("{}", processor);
  for (const Contestant& contestant : contestants) {
    if (!contestant.version.empty())
      fmt::print("; {} {}", printable(contestant.name), printable(contestant.version));
  }
  fmt::print("\n");

  std::vector<Row> rows;
  for (auto layer = layers.begin(); layer != layers.end();) {
    const std::ptrdiff_t printed = std::ssize(rows);
    for (const std::string group = layer->group; layer != layers.end() && layer->group == group;
         ++layer)
      add_rows(*layer, contestants, options, rows);
    print_tables({rows.begin() + printed, rows.end()});
    write_file(options.json, results_json(rows, contestants, processor));
  }
  fmt::print("\nWrote {}\n", options.json.string());
  return exit_status(rows);
}

}  // namespace
}  // namespace poolcheck::bench

int main(int count, char** arguments) try {
  const auto options = poolcheck::bench::parse_options(count, arguments);
  if (!options.wants_help) return poolcheck::bench::run_benchmark(options);
  std::fputs(poolcheck::bench::kUsage, stdout);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kernel_benchmark: %s\n", error.what());
  return 2;
}
