#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/onnx_model.hpp"
#include "poolcheck/formats/openvino_ir.hpp"
#include "poolcheck/targets/native_runtimes/messages.hpp"
#include "poolcheck/targets/native_runtimes/model_runtime.hpp"
#include "poolcheck/targets/native_runtimes/native_runtimes.hpp"
#include "poolcheck/targets/native_runtimes/openvino_api.hpp"
#include "poolcheck/targets/native_runtimes/probe.hpp"

namespace poolcheck::native {
namespace {

// The types are those that the CPU plugin's manual lists. It narrows f64 and i64 to 32 bits.
// opset17 is still being filled, and has no pool.
constexpr const char* kIrSupport =
    R"({"opsets": ["openvino:1-16"], "dtypes": ["f32", "f16", "bf16", "i8", "u8", "i32"]})";
// Windows map to OpenVINO's own pools, which have up to three axes; global pools to reductions.
constexpr const char* kImporterSupport = R"(
  {"opsets": ["onnx"], "dtypes": ["f32", "f16", "bf16", "i8", "u8"], "spatial_rank": [1, 2, 3]},
  {"opsets": ["onnx"], "ops": ["GlobalMaxPool", "GlobalAveragePool", "GlobalLpPool"],
   "dtypes": ["f32", "f16", "bf16"]})";

void check(const ov::Api& api, ov::Status status) {
  if (status == 0) return;
  const Owned<const char> message(api.last_error(), api.free_text);
  throw RuntimeRefusal(message ? brief_openvino_message(message.get())
                               : fmt::format("status {}", status));
}

/// Calls a function whose last parameter receives a new object.
template <class Object, class Function, class... Arguments>
Owned<Object> create(const ov::Api& api, void (*release)(Object*), Function function,
                     Arguments... arguments) {
  Object* object = nullptr;
  check(api, function(arguments..., &object));
  return {object, release};
}

Owned<ov::Tensor> new_tensor(const ov::Api& api, ElementType type, Shape shape) {
  return create(api, api.free_tensor, api.create_tensor, ov::type_code(type),
                ov::Shape{std::ssize(shape), shape.data()});
}

std::span<std::byte> bytes_of(const ov::Api& api, const ov::Tensor* tensor) {
  std::size_t size = 0;
  check(api, api.get_byte_size(tensor, &size));
  void* data = nullptr;
  if (size > 0) check(api, api.get_data(tensor, &data));
  return {static_cast<std::byte*>(data), size};
}

Owned<ov::Tensor> new_tensor(const ov::Api& api, ElementType type, Shape shape,
                             std::span<const std::byte> contents) {
  Owned<ov::Tensor> tensor = new_tensor(api, type, std::move(shape));
  std::ranges::copy(contents, bytes_of(api, tensor.get()).begin());
  return tensor;
}

/// A tensor of each type must have the size that the type's code promises.
void check_type_codes(const ov::Api& api, const std::string& version) {
  for (const ElementType type : kElementTypes) {
    constexpr std::int64_t kElements = 8;
    if (bytes_of(api, new_tensor(api, type, {kElements}).get()).size() !=
        kElements * traits(type).bytes) {
      throw InputError(fmt::format(
          "OpenVINO {} numbers its element types in another way than 2026.4 does", version));
    }
  }
}

class OpenVinoModel final : public CompiledModel {
 public:
  OpenVinoModel(ov::Api api, Owned<ov::CompiledModel> model, bool has_indices)
      : api_(std::move(api)), model_(std::move(model)), has_indices_(has_indices) {}

  Outputs run(const Tensor& input) override {
    const auto request = create(api_, api_.free_request, api_.create_request, model_.get());
    const auto tensor = new_tensor(api_, input.type(), input.shape(), input.bytes());
    check(api_, api_.set_input(request.get(), 0, tensor.get()));
    // The synchronous call can report success after an error.
    check(api_, api_.start(request.get()));
    check(api_, api_.wait(request.get()));
    Outputs outputs{output(request.get(), 0)};
    if (has_indices_) outputs.indices = output(request.get(), 1);
    return outputs;
  }

 private:
  Tensor output(const ov::Request* request, std::size_t index) const {
    const auto tensor = create(api_, api_.free_tensor, api_.get_output, request, index);
    int code = 0;
    check(api_, api_.get_element_type(tensor.get(), &code));
    const auto* type = std::ranges::find(kElementTypes, code, ov::type_code);
    if (type == kElementTypes.end())
      throw std::runtime_error(fmt::format("an output has OpenVINO element type {}", code));
    ov::Shape sizes{};
    check(api_, api_.get_shape(tensor.get(), &sizes));
    Shape shape(sizes.sizes, sizes.sizes + sizes.rank);
    api_.free_shape(&sizes);
    return copy_of(*type, std::move(shape), bytes_of(api_, tensor.get()).data());
  }

  ov::Api api_;
  Owned<ov::CompiledModel> model_;
  bool has_indices_;
};

class OpenVino final : public ModelRuntime {
 public:
  OpenVino(ov::Api api, bool protobufs_clash)
      : ModelRuntime({"openvino", "onnx"}, {{"static"},
                                            {"dynamic", ModelShapes::dynamic},
                                            {.name = "static with-indices", .adds_indices = true}}),
        api_(std::move(api)),
        protobufs_clash_(protobufs_clash) {
    ov::Version version{};
    check(api_, api_.get_version(&version));
    version_ = version.build_number;
    api_.free_version(&version);
    capabilities_ = probe([&] { return find_capabilities(); });
    if (protobufs_clash_) version_ += " (IR only: its Protobuf is not poolcheck's)";
  }

  std::string version() const override { return version_; }
  std::string capabilities() const override { return capabilities_; }

 private:
  std::unique_ptr<CompiledModel> compile(const Case& question, const CodePath& path) override {
    const Owned<ov::Model> model = read(question, path.shapes);
    ov::CompiledModel* compiled = nullptr;
    // Left alone, it computes in bf16 on some processors, and pins every worker to the same core.
    check(api_, api_.compile(core(), model.get(), "CPU", 6, &compiled,  //
                             "INFERENCE_PRECISION_HINT", "f32",         //
                             "INFERENCE_NUM_THREADS", "1",              //
                             "ENABLE_CPU_PINNING", "NO"));
    return std::make_unique<OpenVinoModel>(
        api_, Owned<ov::CompiledModel>(compiled, api_.free_compiled), question.indices);
  }

  Owned<ov::Model> read(const Case& question, ModelShapes shapes) {
    const auto read_bytes = [&](const std::string& bytes, const ov::Tensor* weights) {
      return create(api_, api_.free_model, api_.read_model, core(), bytes.data(), bytes.size(),
                    weights);
    };
    if (question.opset.family == "onnx") {
      if (protobufs_clash_)
        throw RuntimeRefusal(
            "its ONNX importer needs another version of Protobuf than poolcheck has; the pip "
            "package has no such need",
            true);
      return read_bytes(onnx_model(question, shapes), nullptr);
    }
    const OpenVinoIr ir = openvino_ir(question, shapes);
    if (ir.weights.empty()) return read_bytes(ir.xml, nullptr);
    const auto weights = new_tensor(api_, ElementType::u8, {std::ssize(ir.weights)},
                                    std::as_bytes(std::span(ir.weights)));
    return read_bytes(ir.xml, weights.get());
  }

  /// Never freed, as it has to outlive every model.
  ov::Core* core() {
    if (core_ == nullptr) {
      if (api_.set_log_callback != nullptr) api_.set_log_callback([](const char* /*message*/) {});
      check(api_, api_.create_core(&core_));
    }
    return core_;
  }

  /// The plugin and each reader are libraries of their own, which an installation may lack. The
  /// model is not a pool, so that no fault of one can narrow the declaration.
  std::string find_capabilities() {
    check_type_codes(api_, version_);
    try {
      char* name = nullptr;
      check(api_, api_.get_property(core(), "CPU", "FULL_DEVICE_NAME", &name));
      api_.free_text(name);
    } catch (const RuntimeRefusal& refusal) {
      throw InputError(fmt::format("its CPU plugin does not load: {}", refusal.what()));
    }
    std::vector<const char*> supports;
    std::string failure;
    for (const auto& [opset, support] : {std::pair(Opset{"openvino", 1}, kIrSupport),
                                         std::pair(Opset{"onnx", 13}, kImporterSupport)}) {
      try {
        read({.opset = opset, .op = "Abs", .input = Tensor(ElementType::f32, {1})},
             ModelShapes::fixed);
        supports.push_back(support);
      } catch (const RuntimeRefusal& refusal) {
        failure = refusal.what();
      }
    }
    if (supports.empty()) throw InputError("it reads neither IR nor ONNX: " + failure);
    return fmt::format(R"({{"supports": [{}]}})", fmt::join(supports, ", "));
  }

  ov::Api api_;
  bool protobufs_clash_;
  ov::Core* core_ = nullptr;
  std::string version_;
  std::string capabilities_;
};

/// A conda build's ONNX importer links to the Protobuf beside it, and would crash on the symbols of
/// another version in poolcheck. The loader cannot keep the two apart: some symbols are unique to a
/// process despite RTLD_DEEPBIND, and TBB does not work under dlmopen.
bool has_another_protobuf(const std::filesystem::path& library) {
  const auto protobuf = library_in(library.parent_path(), "libprotobuf");
  return protobuf && !is_loaded(*protobuf) &&
         !is_loaded(std::filesystem::canonical(*protobuf).filename());
}

}  // namespace

std::unique_ptr<Implementation> load_openvino(const std::string& path) {
  const std::filesystem::path file = find_library(kOpenVino, path);
  return std::make_unique<OpenVino>(ov::Api{SharedLibrary(file)}, has_another_protobuf(file));
}

}  // namespace poolcheck::native
