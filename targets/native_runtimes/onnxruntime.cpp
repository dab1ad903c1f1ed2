#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/onnx_model.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/targets/native_runtimes/messages.hpp"
#include "poolcheck/targets/native_runtimes/model_runtime.hpp"
#include "poolcheck/targets/native_runtimes/native_runtimes.hpp"
#include "poolcheck/targets/native_runtimes/onnxruntime_api.hpp"
#include "poolcheck/targets/native_runtimes/probe.hpp"

namespace poolcheck::native {
namespace {

/// The kernels of the CPU provider, and f16, which it runs through casts. {0} is the newest opset.
constexpr const char* kOnnxRuntimeCapabilities = R"({{"supports": [
  {{"opsets": ["onnx:7-{0}"], "dtypes": ["f32", "f16"], "spatial_rank": [1, 2, 3]}},
  {{"opsets": ["onnx:8-{0}"], "ops": ["MaxPool"], "dtypes": ["f64", "i8", "u8"],
    "spatial_rank": [1, 2, 3]}},
  {{"opsets": ["onnx:1-6"], "ops": ["MaxPool", "GlobalMaxPool", "GlobalAveragePool"],
    "dtypes": ["f32"], "spatial_rank": [1, 2, 3]}},
  {{"opsets": ["onnx:2-6"], "ops": ["LpPool", "GlobalLpPool"], "dtypes": ["f32"],
    "spatial_rank": [1, 2, 3]}}]}})";

void check(const ort::Api& api, ort::Status* result) {
  if (result == nullptr) return;
  const Owned<ort::Status> status(result, api.release_status);
  throw RuntimeRefusal(brief_onnxruntime_message(api.get_error_message(result)),
                       api.get_error_code(result) == ort::kNotImplemented);
}

/// Calls a function whose last parameter receives a new object.
template <class Object, class Function, class... Arguments>
Owned<Object> create(const ort::Api& api, void (*release)(Object*), Function function,
                     Arguments... arguments) {
  Object* object = nullptr;
  check(api, function(arguments..., &object));
  return {object, release};
}

class OnnxRuntimeSession final : public CompiledModel {
 public:
  OnnxRuntimeSession(ort::Api api, Owned<ort::Session> session, bool has_indices)
      : api_(std::move(api)), session_(std::move(session)), has_indices_(has_indices) {}

  Outputs run(const Tensor& input) override {
    constexpr std::array kInputNames{"x"};
    constexpr std::array kOutputNames{"y", "indices"};
    const Owned<ort::Value> value = value_of(input);
    const std::array inputs{value.get()};
    std::array<ort::Value*, 2> results{};
    check(api_, api_.run(session_.get(), nullptr, kInputNames.data(), inputs.data(), inputs.size(),
                         kOutputNames.data(), has_indices_ ? 2 : 1, results.data()));
    const Owned<ort::Value> output(results[0], api_.release_value);
    const Owned<ort::Value> indices(results[1], api_.release_value);
    Outputs outputs{tensor_of(output.get())};
    if (indices) outputs.indices = tensor_of(indices.get());
    return outputs;
  }

 private:
  void* data_of(ort::Value* value) const {
    void* data = nullptr;
    check(api_, api_.get_data(value, &data));
    return data;
  }

  Owned<ort::Value> value_of(const Tensor& tensor) const {
    ort::Allocator* allocator = nullptr;
    check(api_, api_.get_allocator(&allocator));
    auto value =
        create(api_, api_.release_value, api_.create_tensor, allocator, tensor.shape().data(),
               tensor.shape().size(), onnx_type_code(tensor.type()));
    std::ranges::copy(tensor.bytes(), static_cast<std::byte*>(data_of(value.get())));
    return value;
  }

  Tensor tensor_of(ort::Value* value) const {
    const auto info = create(api_, api_.release_tensor_info, api_.get_tensor_info, value);
    int code = 0;
    check(api_, api_.get_element_type(info.get(), &code));
    const auto type = from_onnx_type_code(code);
    if (!type) throw std::runtime_error(fmt::format("an output has ONNX element type {}", code));
    std::size_t rank = 0;
    check(api_, api_.get_rank(info.get(), &rank));
    Shape shape(rank);
    check(api_, api_.get_shape(info.get(), shape.data(), rank));
    return copy_of(*type, std::move(shape), data_of(value));
  }

  ort::Api api_;
  Owned<ort::Session> session_;
  bool has_indices_;
};

class OnnxRuntime final : public ModelRuntime {
 public:
  OnnxRuntime(ort::Api api, std::string version)
      : ModelRuntime({"onnx"}, {{"optimized static"},
                                {"optimized dynamic", ModelShapes::dynamic},
                                {.name = "unoptimized static", .optimizes = false},
                                {.name = "optimized static with-indices", .adds_indices = true}}),
        api_(std::move(api)),
        version_(std::move(version)),
        newest_opset_(probe([&] { return std::to_string(find_newest_opset()); })) {}

  std::string version() const override { return version_; }

  std::string capabilities() const override {
    return fmt::format(fmt::runtime(kOnnxRuntimeCapabilities), newest_opset_);
  }

 private:
  std::unique_ptr<CompiledModel> compile(const Case& question, const CodePath& path) override {
    const std::string model = onnx_model(question, path.shapes);
    const ort::Env* const env = environment();
    const auto options = create(api_, api_.release_session_options, api_.create_session_options);
    check(api_, api_.set_optimization(
                    options.get(), path.optimizes ? ort::kAllOptimizations : ort::kNoOptimization));
    check(api_, api_.set_log_level(options.get(), ort::kLogFatalOnly));
    check(api_, api_.set_threads(options.get(), 1));
    // Both would carry memory, and its contents, from one run of a session to the next.
    check(api_, api_.disable_arena(options.get()));
    check(api_, api_.disable_memory_pattern(options.get()));
    return std::make_unique<OnnxRuntimeSession>(
        api_,
        create(api_, api_.release_session, api_.create_session, env, model.data(), model.size(),
               options.get()),
        question.indices);
  }

  /// It is the runtime's one environment for the whole process, and is never released.
  ort::Env* environment() {
    if (env_ == nullptr) {
      check(api_, api_.create_env(ort::kLogFatalOnly, "poolcheck", &env_));
      check(api_, api_.disable_telemetry(env_));
    }
    return env_;
  }

  /// No call tells. The model is not a pool, so that no fault of one can narrow the declaration.
  int find_newest_opset() {
    constexpr int kOldestOfUse = 8;
    Case identity{.opset = {"onnx"}, .op = "Identity", .input = Tensor(ElementType::f32, {1})};
    for (identity.opset.version = family_of(identity.opset).newest_version;;
         --identity.opset.version) {
      try {
        compile(identity, {});
        return identity.opset.version;
      } catch (const RuntimeRefusal& refusal) {
        if (identity.opset.version == kOldestOfUse)
          throw InputError(fmt::format("it loads no ONNX model: {}", refusal.what()));
      }
    }
  }

  ort::Api api_;
  ort::Env* env_ = nullptr;
  std::string version_;
  std::string newest_opset_;
};

}  // namespace

std::unique_ptr<Implementation> load_onnxruntime(const std::string& path) {
  // Recent releases upload events on Linux too, the first before the API can turn them off.
  ::setenv("ORT_DISABLE_TELEMETRY", "1", 1);
  const SharedLibrary library(find_library(kOnnxRuntime, path));
  const ort::ApiBase* (*const get_api_base)() = library["OrtGetApiBase"];
  const ort::ApiBase& base = *get_api_base();
  void* const* table = base.get_api(ort::kApiVersion);
  if (table == nullptr)
    throw InputError(fmt::format("it does not offer version {} of its C API", ort::kApiVersion));
  const auto slot = [=](int number, const char* /*name*/) {
    return SharedLibrary::Symbol{table[number]};
  };
  return std::make_unique<OnnxRuntime>(ort::Api{slot}, base.get_version_string());
}

}  // namespace poolcheck::native
