# Everything poolcheck builds with. `./run` creates this environment in .env/.
name: poolcheck
channels:
  - conda-forge
dependencies:
  - cxx-compiler=2.0.0
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - libtorch=2.14.1=cpu*
  - libhwy=1.4.0
  - rapidcheck=2023.4.13
  - gtest=1.17.0
  - libboost-devel=1.91.0
  - nlohmann_json=3.12.0
  - fmt=12
  - libonnx=1.22.0
  - pugixml=1.15
