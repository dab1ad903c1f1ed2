# The peers of the kernel benchmark, besides the libtorch that poolcheck builds with.
channels:
  - conda-forge
dependencies:
  - onednn=3.13=omp*
  - onnxruntime-cpp=1.24.2=*cpu
  - _openmp_mutex=*=*_llvm # libtorch's OpenMP, as a process can hold only one
