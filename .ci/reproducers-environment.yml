# What .ci/reproducers runs exported files with: the versions of the libraries that poolcheck tests.
name: poolcheck-reproducers
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pip
  - pytorch=2.14.1=cpu*
  - actionlint=1.7.12
  - libxml2
