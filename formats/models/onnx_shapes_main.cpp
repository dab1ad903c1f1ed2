// Reads an ONNX model from standard input, and writes it to standard output with the shapes that
// ONNX infers. If that stops early, it writes those found so far, and the reason to standard error.

#include <onnx/shape_inference/implementation.h>
#include <sys/resource.h>

#include <exception>
#include <iostream>

namespace {

/// A damaged model can send shape inference on without end.
void set_limit(decltype(RLIMIT_CPU) resource, rlim_t most) {
  const rlimit limit{most, most};
  ::setrlimit(resource, &limit);
}

}  // namespace

int main() {
  set_limit(RLIMIT_CPU, 60);
#ifndef __SANITIZE_ADDRESS__  // Its shadow memory alone is far more.
  set_limit(RLIMIT_DATA, rlim_t{4} << 30U);
#endif
  set_limit(RLIMIT_CORE, 0);
  onnx::ModelProto model;
  if (!model.ParseFromFileDescriptor(0)) return 2;
  int status = 0;
  try {
    const onnx::ShapeInferenceOptions with_data_propagation(false, 0, true);
    onnx::shape_inference::InferShapes(model, onnx::OpSchemaRegistry::Instance(),
                                       with_data_propagation);
  } catch (const std::exception& error) {
    std::cerr << error.what();
    status = 1;
  }
  return model.SerializeToFileDescriptor(1) ? status : 2;
}
