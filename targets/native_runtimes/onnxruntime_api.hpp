#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "poolcheck/targets/native_runtimes/shared_library.hpp"

/// The part of ONNX Runtime's C API that poolcheck calls, so that it builds without the header.
/// A test holds the numbers below against that header.
namespace poolcheck::native::ort {

struct Allocator;
struct Env;
struct RunOptions;
struct Session;
struct SessionOptions;
struct Status;
struct TensorInfo;
struct Value;

/// Later versions only append to the table of functions.
inline constexpr std::uint32_t kApiVersion = 1;
inline constexpr int kLogFatalOnly = 4;
inline constexpr int kNoOptimization = 0;
inline constexpr int kAllOptimizations = 99;
inline constexpr int kNotImplemented = 9;

struct ApiBase {
  void* const* (*get_api)(std::uint32_t version);
  const char* (*get_version_string)();
};

struct Api {
  /// Finds a function by its place in the table. The name is the one that the header gives it.
  std::function<SharedLibrary::Symbol(int number, const char* name)> slot;

  int (*get_error_code)(const Status*) = slot(1, "GetErrorCode");
  const char* (*get_error_message)(const Status*) = slot(2, "GetErrorMessage");
  Status* (*create_env)(int log_level, const char* log_id, Env**) = slot(3, "CreateEnv");
  Status* (*disable_telemetry)(const Env*) = slot(6, "DisableTelemetryEvents");
  Status* (*create_session)(const Env*, const void* model, std::size_t size, const SessionOptions*,
                            Session**) = slot(8, "CreateSessionFromArray");
  Status* (*run)(Session*, const RunOptions*, const char* const* input_names,
                 const Value* const* inputs, std::size_t input_count,
                 const char* const* output_names, std::size_t output_count,
                 Value** outputs) = slot(9, "Run");
  Status* (*create_session_options)(SessionOptions**) = slot(10, "CreateSessionOptions");
  Status* (*disable_memory_pattern)(SessionOptions*) = slot(17, "DisableMemPattern");
  Status* (*disable_arena)(SessionOptions*) = slot(19, "DisableCpuMemArena");
  Status* (*set_log_level)(SessionOptions*, int) = slot(22, "SetSessionLogSeverityLevel");
  Status* (*set_optimization)(SessionOptions*, int) = slot(23, "SetSessionGraphOptimizationLevel");
  Status* (*set_threads)(SessionOptions*, int) = slot(24, "SetIntraOpNumThreads");
  Status* (*create_tensor)(Allocator*, const std::int64_t* shape, std::size_t rank, int type,
                           Value**) = slot(48, "CreateTensorAsOrtValue");
  Status* (*get_data)(Value*, void**) = slot(51, "GetTensorMutableData");
  Status* (*get_element_type)(const TensorInfo*, int*) = slot(60, "GetTensorElementType");
  Status* (*get_rank)(const TensorInfo*, std::size_t*) = slot(61, "GetDimensionsCount");
  Status* (*get_shape)(const TensorInfo*, std::int64_t*, std::size_t) = slot(62, "GetDimensions");
  Status* (*get_tensor_info)(const Value*, TensorInfo**) = slot(65, "GetTensorTypeAndShape");
  Status* (*get_allocator)(Allocator**) = slot(78, "GetAllocatorWithDefaultOptions");
  void (*release_status)(Status*) = slot(93, "ReleaseStatus");
  void (*release_session)(Session*) = slot(95, "ReleaseSession");
  void (*release_value)(Value*) = slot(96, "ReleaseValue");
  void (*release_tensor_info)(TensorInfo*) = slot(99, "ReleaseTensorTypeAndShapeInfo");
  void (*release_session_options)(SessionOptions*) = slot(100, "ReleaseSessionOptions");
};

}  // namespace poolcheck::native::ort
