"""Calls ONNX Runtime as the target onnxruntime does."""

# mypy: disable-error-code="import-not-found,import-untyped"
from typing import Any

import onnxruntime
from given import X
from one_node import model_bytes


def run(path: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    if path.startswith("unoptimized"):
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model_bytes(path), options, ["CPUExecutionProvider"])
    return session.run(None, {"x": X})
