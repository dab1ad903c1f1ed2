#include "poolcheck/oracle/torch_call.hpp"

#include <torch/nn/functional/pooling.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "poolcheck/oracle/aten.hpp"
#include "poolcheck/oracle/paths.hpp"
#include "poolcheck/oracle/refusal.hpp"

namespace poolcheck::oracle {
namespace {

Pooled max_pool(const TorchCall& call, const at::Tensor& input) {
  const auto with = [&](auto function) -> Pooled {
    return function(input, call.kernel_size, call.stride, call.padding, call.dilation,
                    call.ceil_mode);
  };
  switch (call.dimensions) {
    case 1: return call.indices ? with(at::max_pool1d_with_indices) : with(at::max_pool1d);
    case 2: return call.indices ? with(at::max_pool2d_with_indices) : with(at::max_pool2d);
    default: return call.indices ? with(at::max_pool3d_with_indices) : with(at::max_pool3d);
  }
}

at::Tensor avg_pool(const TorchCall& call, const at::Tensor& input) {
  const auto with = [&](auto function, auto... divisor) {
    return function(input, call.kernel_size, call.stride, call.padding, call.ceil_mode,
                    call.count_include_pad, divisor...);
  };
  if (call.dimensions == 1) return with(at::avg_pool1d);
  const auto function = call.dimensions == 2 ? at::avg_pool2d : at::avg_pool3d;
  return call.divisor_override ? with(function, *call.divisor_override)
                               : with(function, c10::nullopt);
}

/// The frontend's own conversion from a list draws false bounds warnings from GCC.
template <std::size_t Dimensions>
torch::ExpandingArray<Dimensions> fixed_length(const Integers& sizes) {
  require(sizes.size() == Dimensions, "lp_pool takes one size for each spatial axis");
  torch::ExpandingArray<Dimensions> array(std::int64_t{0});
  std::copy_n(sizes.begin(), Dimensions, array->begin());
  return array;
}

template <std::size_t Dimensions>
torch::nn::LPPoolOptions<Dimensions> lp_options(const TorchCall& call) {
  torch::nn::LPPoolOptions<Dimensions> options(call.norm_type,
                                               fixed_length<Dimensions>(call.kernel_size));
  if (!call.stride.empty()) options.stride(fixed_length<Dimensions>(call.stride));
  return options.ceil_mode(call.ceil_mode);
}

at::Tensor lp_pool(const TorchCall& call, const at::Tensor& input) {
  namespace functional = torch::nn::functional;
  if (call.dimensions == 1) return functional::lp_pool1d(input, lp_options<1>(call));
  if (call.dimensions == 2) return functional::lp_pool2d(input, lp_options<2>(call));
  const auto options = lp_options<3>(call);
#if TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR >= 203
  return functional::lp_pool3d(input, options);
#else
  // The steps that lp_pool2d takes, with one more axis.
  const auto& kernel = *options.kernel_size();
  const at::Tensor mean =
      at::avg_pool3d(input.pow(call.norm_type), kernel, *options.stride(), 0, call.ceil_mode);
  const at::Tensor sum = (mean.sign() * mean.abs().relu()).mul(kernel[0] * kernel[1] * kernel[2]);
  return sum.pow(1 / call.norm_type);
#endif
}

Pooled adaptive_max_pool(const TorchCall& call, const at::Tensor& input) {
  switch (call.dimensions) {
    case 1: return at::adaptive_max_pool1d(input, call.output_size);
    case 2: return at::adaptive_max_pool2d(input, call.output_size);
    default: return at::adaptive_max_pool3d(input, call.output_size);
  }
}

at::Tensor adaptive_avg_pool(const TorchCall& call, const at::Tensor& input) {
  switch (call.dimensions) {
    case 1: return at::adaptive_avg_pool1d(input, call.output_size);
    case 2: return at::adaptive_avg_pool2d(input, call.output_size);
    default: return at::adaptive_avg_pool3d(input, call.output_size);
  }
}

Pooled dispatch(const TorchCall& call, const at::Tensor& input) {
  switch (call.function) {
    case TorchCall::Function::max_pool: return max_pool(call, input);
    case TorchCall::Function::avg_pool: return avg_pool(call, input);
    case TorchCall::Function::lp_pool: return lp_pool(call, input);
    case TorchCall::Function::adaptive_max_pool: return adaptive_max_pool(call, input);
    case TorchCall::Function::adaptive_avg_pool: break;
  }
  return adaptive_avg_pool(call, input);
}

at::MemoryFormat channels_last_format(std::int64_t rank) {
  return rank == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::ChannelsLast3d;
}

/// The memory of `dense` as it lies, in the type that libtorch chose, which need not be the
/// input's.
Tensor memory_of(const at::Tensor& dense, Shape shape) {
  const auto* type = std::ranges::find(kElementTypes, dense.scalar_type(), scalar_type);
  if (type == kElementTypes.end())
    throw std::runtime_error("libtorch answered in an unknown element type");
  Tensor copy(*type, std::move(shape));
  if (copy.size() > 0) std::memcpy(copy.bytes().data(), dense.data_ptr(), copy.bytes().size());
  return copy;
}

/// Row-major. Here and below, libtorch's own copy would take longer than a small pool.
Tensor copy_of(const at::Tensor& result) {
  Shape shape = result.sizes().vec();
  if (result.is_contiguous()) return memory_of(result, std::move(shape));
  if (!result.is_contiguous(channels_last_format(result.dim())))
    return memory_of(result.contiguous(), std::move(shape));
  std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
  return move_axis(memory_of(result, std::move(shape)), result.dim() - 1, 1);
}

/// Shares the memory of `tensor`, whose last axis becomes the second.
at::Tensor borrow_channels_last(const Tensor& tensor, at::IntArrayRef sizes) {
  at::DimVector strides(sizes.size(), 1);
  std::int64_t stride = sizes[1];
  for (std::size_t axis = sizes.size() - 1; axis > 1; stride *= sizes[axis--])
    strides[axis] = stride;
  strides[0] = stride;
  return at::from_blob(const_cast<std::byte*>(tensor.bytes().data()), sizes, strides,
                       at::TensorOptions(scalar_type(tensor.type())));
}

Answer answer(const TorchCall& call, const at::Tensor& input) {
  try {
    const Pooled pooled = dispatch(call, input);
    Outputs outputs{copy_of(pooled.values)};
    if (call.indices) outputs.indices = copy_of(pooled.indices);
    return outputs;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return Invalid{first_line(error)};
  }
}

}  // namespace

std::vector<Reply> run_torch_call(const TorchCall& call, const Tensor& input) {
  const LibtorchScope scope;
  const at::Tensor planar = borrow(input, input.shape());
  std::vector<Reply> replies;
  add_reply(replies, kNative, answer(call, planar));
  if (call.dimensions == 1 || input.shape().size() != call.dimensions + 2) return replies;

  const at::MemoryFormat format = channels_last_format(input.rank());
  if (planar.is_contiguous(format)) {
    // With one channel or one position, that would be the same call on the same tensor.
    replies.front().paths.emplace_back(kNativeChannelsLast);
  } else if (input.size() == 0) {
    add_reply(replies, kNativeChannelsLast, answer(call, planar.contiguous(format)));
  } else {
    const Tensor moved = move_axis(input, 1, input.rank() - 1);
    add_reply(replies, kNativeChannelsLast,
              answer(call, borrow_channels_last(moved, input.shape())));
  }
  return replies;
}

std::string libtorch_version() { return TORCH_VERSION; }

}  // namespace poolcheck::oracle
