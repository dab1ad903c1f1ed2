#pragma once

#include "poolcheck/core/case.hpp"
#include "poolcheck/oracle/pooling.hpp"
#include "poolcheck/oracle/refusal.hpp"

namespace poolcheck::oracle {

// Each gives the principal reading of a case of its family, or throws Refusal.
Pooling read_onnx(const Case& question);
Pooling read_openvino(const Case& question);
Pooling read_mindspore(const Case& question);
Pooling read_tract(const Case& question);

/// Whether the opset is `version` or newer. One without a version is the newest.
inline bool since(const Case& question, int version) {
  return question.opset.version == 0 || question.opset.version >= version;
}

inline bool is_ieee_float(ElementType type) { return is_float(type) && type != ElementType::bf16; }

inline void require_type(bool allowed) {
  require(allowed, "this version of the operator does not take the input's element type");
}

inline void refuse_indices(const Case& question) {
  require(!question.indices, "this version of the operator has no indices");
}

}  // namespace poolcheck::oracle
