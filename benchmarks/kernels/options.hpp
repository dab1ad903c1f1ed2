#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "poolcheck/core/plan.hpp"

namespace poolcheck::bench {

extern const char* const kUsage;

/// An empty list of names selects all.
struct Options {
  std::vector<std::string> layers;
  std::vector<std::string> groups;
  std::vector<std::string> contestants;
  std::vector<Layout> layouts;
  std::vector<int> threads;
  std::vector<std::filesystem::path> case_files;
  std::vector<std::filesystem::path> plugins;
  std::string instruction_set;
  double seconds = 0.4;
  std::filesystem::path json = "poolcheck-out/kernels.json";
  bool wants_help = false;
};

/// Throws InputError.
Options parse_options(int count, char** arguments);

}  // namespace poolcheck::bench
