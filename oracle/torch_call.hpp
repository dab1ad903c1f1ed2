#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/case.hpp"
#include "poolcheck/oracle/attribute_reader.hpp"

namespace poolcheck::oracle {

/// A case of the torch opset as the arguments of a C++ call, for libtorch to accept or refuse.
struct TorchCall {
  enum class Function { max_pool, avg_pool, lp_pool, adaptive_max_pool, adaptive_avg_pool };

  Function function = Function::max_pool;
  std::size_t dimensions = 1;
  bool indices = false;
  Integers kernel_size;
  Integers stride;  ///< Empty for the default.
  Integers padding;
  Integers dilation;
  Integers output_size;
  bool ceil_mode = false;
  bool count_include_pad = true;
  std::optional<std::int64_t> divisor_override;
  double norm_type = 2;
};

/// Throws Refusal only for what cannot be passed: a missing, unknown or mistyped argument.
TorchCall read_torch_call(const Case& question);

/// Makes the call as it stands, once for each memory layout that the input can have.
std::vector<Reply> run_torch_call(const TorchCall& call, const Tensor& input);

std::string libtorch_version();

}  // namespace poolcheck::oracle
