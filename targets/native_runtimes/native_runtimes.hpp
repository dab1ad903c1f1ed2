#pragma once

#include <memory>
#include <string>

#include "poolcheck/core/implementation.hpp"
#include "poolcheck/targets/native_runtimes/library_search.hpp"

namespace poolcheck::native {

inline constexpr LibraryName kOnnxRuntime{"onnxruntime", "libonnxruntime", "POOLCHECK_ONNXRUNTIME"};
inline constexpr LibraryName kOpenVino{"openvino", "libopenvino_c", "POOLCHECK_OPENVINO"};

// `path` is as for find_library. Each throws InputError if the runtime is missing or unusable, and
// starts no thread before the first case.
std::unique_ptr<Implementation> load_onnxruntime(const std::string& path);
std::unique_ptr<Implementation> load_openvino(const std::string& path);

}  // namespace poolcheck::native
