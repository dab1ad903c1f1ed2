#pragma once

#include <string>

namespace poolcheck::native {

// A runtime's error on one line, without the source positions and signatures that lead it. Those
// differ between builds, and would push the reason out of a report.
std::string brief_onnxruntime_message(const std::string& message);
std::string brief_openvino_message(const std::string& message);

}  // namespace poolcheck::native
