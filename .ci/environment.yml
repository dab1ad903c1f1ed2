# The tools that .ci/run uses, pinned because their verdicts change between versions.
name: poolcheck-ci
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1.0
  - clang-format=22.1.0
  - clang=22.1.0 # builds the fuzzers, and has the compiler headers that clang-tidy needs
  - compiler-rt=22.1.0 # libFuzzer and the sanitizers
  - shellcheck=0.11.0
  - python=3.12
