#pragma once

// What every call into libtorch needs. It is all inline because each source file that sees
// libtorch's headers takes many seconds to compile.

#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>
#include <c10/util/Logging.h>
#include <torch/version.h>

#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "poolcheck/core/tensor.hpp"

namespace poolcheck::oracle {

/// While one lives, libtorch runs on this thread alone, without autograd and without warnings.
class LibtorchScope {
 public:
  LibtorchScope() : warnings_(&silence_) {
    // Not done on loading: some versions start a thread pool in order to resize it.
    [[maybe_unused]] static const bool configured = [] {
      at::set_num_threads(1);
      // A backtrace costs far more than the call that was refused.
      c10::SetStackTraceFetcher([] { return std::string(); });
      return true;
    }();
  }

 private:
#if TORCH_VERSION_MAJOR >= 2
  using WarningGuard = c10::WarningUtils::WarningHandlerGuard;
  struct Silence : c10::WarningHandler {
    void process(const c10::Warning&) override {}
  };
#else
  using WarningGuard = c10::Warning::WarningHandlerGuard;
  struct Silence : c10::WarningHandler {
    void process(const c10::SourceLocation&, const std::string&, bool) override {}
  };
#endif

  Silence silence_;
  WarningGuard warnings_;
  c10::InferenceMode inference_;
};

inline std::string first_line(const std::exception& error) {
  const auto* own = dynamic_cast<const c10::Error*>(&error);
  const std::string_view text = own != nullptr ? own->what_without_backtrace() : error.what();
  return std::string(text.substr(0, text.find('\n')));
}

inline at::ScalarType scalar_type(ElementType type) {
  switch (type) {
    case ElementType::f64: return at::kDouble;
    case ElementType::f32: return at::kFloat;
    case ElementType::f16: return at::kHalf;
    case ElementType::bf16: return at::kBFloat16;
    case ElementType::i8: return at::kChar;
    case ElementType::u8: return at::kByte;
    case ElementType::i32: return at::kInt;
    case ElementType::i64: break;
  }
  return at::kLong;
}

/// Shares the memory of `tensor`, which must outlive the result.
inline at::Tensor borrow(const Tensor& tensor, at::IntArrayRef shape) {
  return at::from_blob(const_cast<std::byte*>(tensor.bytes().data()), shape,
                       at::TensorOptions(scalar_type(tensor.type())));
}

/// Shares the memory of `values` likewise.
template <class T>
at::Tensor flat(std::span<T> values) {
  return at::from_blob(values.data(), {std::ssize(values)},
                       at::TensorOptions(c10::CppTypeToScalarType<T>::value));
}

/// `indices` is undefined where they were not computed.
struct Pooled {
  at::Tensor values;
  at::Tensor indices;

  Pooled(at::Tensor only_values) : values(std::move(only_values)) {}
  Pooled(std::tuple<at::Tensor, at::Tensor> both)
      : values(std::move(std::get<0>(both))), indices(std::move(std::get<1>(both))) {}
};

}  // namespace poolcheck::oracle
