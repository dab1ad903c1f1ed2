# The runtimes behind the onnxruntime and openvino targets. See docs/runtimes.md.
channels:
  - conda-forge
dependencies:
  - onnxruntime-cpp=1.24.2=*cpu
  - libopenvino=2026.4.0
  - libopenvino-intel-cpu-plugin=2026.4.0
  - libopenvino-ir-frontend=2026.4.0
  - libopenvino-onnx-frontend=2026.4.0
