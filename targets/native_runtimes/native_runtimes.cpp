#include "poolcheck/targets/native_runtimes/native_runtimes.hpp"

#include "poolcheck/targets/known_target.hpp"

namespace poolcheck {

std::vector<KnownTarget> native_runtimes() {
  return {{.name = "onnxruntime",
           .description = "ONNX Runtime's CPU provider, with and without graph optimization",
           .load = native::load_onnxruntime,
           .argument = "PATH",
           .how_to_get = "pip install onnxruntime, or see docs/runtimes.md",
           .gate_cases = 30'000},
          {.name = "openvino",
           .description = "OpenVINO's CPU plugin, through IR and through its ONNX importer",
           .load = native::load_openvino,
           .argument = "PATH",
           .how_to_get = "pip install openvino, or see docs/runtimes.md",
           .gate_cases = 800}};
}

}  // namespace poolcheck
