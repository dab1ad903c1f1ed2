#pragma once

#include <cstddef>
#include <cstdint>

#include "poolcheck/core/element_type.hpp"
#include "poolcheck/targets/native_runtimes/shared_library.hpp"

/// The part of OpenVINO's C API that poolcheck calls, so that it builds without the headers.
namespace poolcheck::native::ov {

struct CompiledModel;
struct Core;
struct Model;
struct Request;
struct Tensor;

/// 0 is success.
using Status = int;

struct Shape {
  std::int64_t rank;
  std::int64_t* sizes;
};

struct Version {
  const char* build_number;
  const char* description;
};

/// The value of ov_element_type_e. Older releases number the types differently.
constexpr int type_code(ElementType type) {
  switch (type) {
    case ElementType::bf16: return 2;
    case ElementType::f16: return 3;
    case ElementType::f32: return 4;
    case ElementType::f64: return 5;
    case ElementType::i8: return 7;
    case ElementType::i32: return 9;
    case ElementType::i64: return 10;
    case ElementType::u8: return 16;
  }
  return 0;
}

struct Api {
  SharedLibrary library;

  Status (*get_version)(Version*) = library["ov_get_openvino_version"];
  void (*free_version)(Version*) = library["ov_version_free"];
  const char* (*last_error)() = library["ov_get_last_err_msg"];
  void (*free_text)(const char*) = library["ov_free"];
  /// Null in older releases.
  void (*set_log_callback)(void (*)(const char*)) = library.find("ov_util_set_log_callback");

  Status (*create_core)(Core**) = library["ov_core_create"];
  Status (*read_model)(const Core*, const char* model, std::size_t size, const Tensor* weights,
                       Model**) = library["ov_core_read_model_from_memory_buffer"];
  void (*free_model)(Model*) = library["ov_model_free"];
  /// The properties follow as names and values, and `strings` counts both.
  Status (*compile)(const Core*, const Model*, const char* device, std::size_t strings,
                    CompiledModel**, ...) = library["ov_core_compile_model"];
  void (*free_compiled)(CompiledModel*) = library["ov_compiled_model_free"];
  Status (*get_property)(const Core*, const char* device, const char* name,
                         char** value) = library["ov_core_get_property"];

  Status (*create_request)(const CompiledModel*,
                           Request**) = library["ov_compiled_model_create_infer_request"];
  Status (*set_input)(Request*, std::size_t index,
                      const Tensor*) = library["ov_infer_request_set_input_tensor_by_index"];
  Status (*start)(Request*) = library["ov_infer_request_start_async"];
  Status (*wait)(Request*) = library["ov_infer_request_wait"];
  Status (*get_output)(const Request*, std::size_t index,
                       Tensor**) = library["ov_infer_request_get_output_tensor_by_index"];
  void (*free_request)(Request*) = library["ov_infer_request_free"];

  Status (*create_tensor)(int type, Shape, Tensor**) = library["ov_tensor_create"];
  Status (*get_element_type)(const Tensor*, int*) = library["ov_tensor_get_element_type"];
  Status (*get_shape)(const Tensor*, Shape*) = library["ov_tensor_get_shape"];
  Status (*free_shape)(Shape*) = library["ov_shape_free"];
  Status (*get_byte_size)(const Tensor*, std::size_t*) = library["ov_tensor_get_byte_size"];
  Status (*get_data)(const Tensor*, void**) = library["ov_tensor_data"];
  void (*free_tensor)(Tensor*) = library["ov_tensor_free"];
};

}  // namespace poolcheck::native::ov
