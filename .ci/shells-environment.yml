# The shells in which .ci/install presses Tab, beside bash.
name: poolcheck-shells
channels:
  - conda-forge
dependencies:
  - fish=4
  - zsh=5.9
