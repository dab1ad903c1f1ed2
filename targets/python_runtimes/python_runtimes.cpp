#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "poolcheck/targets/installation.hpp"
#include "poolcheck/targets/known_target.hpp"
#include "poolcheck/targets/python/python_target.hpp"

namespace poolcheck {
namespace {

/// The function `pool` in `file`, which needs `packages`.
KnownTarget python_runtime(std::string name, std::string description, const std::string& file,
                           const std::string& packages, std::int64_t gate_cases) {
  const std::filesystem::path path = "share/poolcheck/runtimes/" + file;
  return {.name = std::move(name),
          .description = std::move(description),
          .load =
              [path](const std::string& interpreter) {
                return load_python(installed(path), "pool", interpreter);
              },
          .argument = "INTERPRETER",
          .how_to_get = "pip install " + packages,
          .gate_cases = gate_cases};
}

}  // namespace

std::vector<KnownTarget> python_runtimes() {
  return {python_runtime("onnx-reference", "the Python evaluator in the onnx package",
                         "onnx_reference.py", "onnx", 10'000),
          python_runtime("tract", "tract's ONNX importer, with concrete and symbolic shapes",
                         "tract_runtime.py", "tract onnx", 4'000),
          python_runtime("mindspore", "MindSpore's AvgPool and MaxPool primitives on the CPU",
                         "mindspore_runtime.py", "mindspore 'numpy<2'", 10'000)};
}

}  // namespace poolcheck
