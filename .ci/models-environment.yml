# What .ci/models exports real models with.
name: poolcheck-models
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch=2.13.0=cpu_mkl*
  - torchvision=0.28.0=cpu*
  - pip
  - pip:
      - onnx==1.24.0
      - openvino==2026.4.1
