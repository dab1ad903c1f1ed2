"""run_model.py RUNTIME FOLDER exits with 0 if an exported model gives its stored outputs."""

import sys
from pathlib import Path

import numpy as np
import onnx

runtime, folder = sys.argv[1], Path(sys.argv[2])
if (folder / "onnx").exists():
    model = folder / "onnx/model.onnx"
    files = sorted((folder / "onnx/test_data_set_0").iterdir())
    x, *expected = [onnx.numpy_helper.to_array(onnx.load_tensor(file)) for file in files]
    if expected:
        onnx.checker.check_model(model)
else:
    model = folder / "openvino/model.xml"
    files = [folder / f"openvino/{name}.npy" for name in ("x", "y", "indices")]
    x, *expected = [np.load(file) for file in files if file.exists()]

try:
    if runtime == "onnxruntime":
        import onnxruntime

        actual = onnxruntime.InferenceSession(model).run(None, {"x": x})
    else:
        import openvino

        settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": "1"}
        actual = openvino.Core().compile_model(model, "CPU", settings)(x.copy()).to_tuple()
except Exception as error:  # noqa: BLE001 (a runtime refuses a case with any exception)
    print(error)
    sys.exit(1 if expected else 0)

print(expected, actual)
sys.exit(
    int(
        any(
            y.dtype != right.dtype or not np.array_equal(y, right, equal_nan=True)
            for y, right in zip(actual, expected, strict=True)
        )
    )
)
