"""Calls OpenVINO as the target openvino does. ir_models may stand in for one_node."""

# mypy: disable-error-code="import-not-found,import-untyped"
from typing import Any

import numpy as np
import openvino
from given import WEIGHTS, X
from one_node import model_bytes


def run(path: str) -> Any:
    core = openvino.Core()
    model = core.read_model(model_bytes(path), WEIGHTS)
    # Left alone, the plugin computes in bf16 on some processors.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": "1"}
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    x = openvino.Tensor(model.input(0).element_type, openvino.Shape(list(X.shape)))
    if X.size:
        x.data[...] = X.view(x.data.dtype)
    request.set_input_tensor(0, x)
    request.start_async()
    request.wait()
    # OpenVINO shows the bits of a bf16 tensor as another type.
    return [
        np.array(y.data).view(X.dtype if y.element_type == x.element_type else y.data.dtype)
        for y in request.output_tensors
    ]
