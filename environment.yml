# Everything poolcheck builds with. `./run` creates this environment in .env/.
name: poolcheck
channels:
  - conda-forge
dependencies:
  - cxx-compiler=2.0.0
  - binutils=2.46.1 # ar and ranlib, which the compiler does not bring under those names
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
  - zlib=1.3.2 # Protobuf's package file looks for its headers
