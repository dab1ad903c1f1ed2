#pragma once

#include "poolcheck/reference/family.hpp"

// Each is defined in the file of its name, and registered in opsets.cpp.
namespace poolcheck {

Family onnx_family();
Family openvino_family();
Family torch_family();
Family mindspore_family();
Family tract_family();

}  // namespace poolcheck
