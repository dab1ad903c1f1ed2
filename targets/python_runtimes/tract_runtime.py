"""The target tract: its ONNX importer and its CPU runtime."""

import os
import tempfile
from collections.abc import Sequence
from typing import Any

import tract
from numpy.typing import NDArray
from onnx_model import make_model
from poolcheck import Case, Invalid

VERSION = tract.version()

# tract has no LpPool and no bf16.
CAPABILITIES = {
    "supports": [
        {
            "opsets": ["onnx"],
            "ops": ["MaxPool", "AveragePool", "GlobalMaxPool", "GlobalAveragePool", "GlobalLpPool"],
            "dtypes": ["f64", "f32", "f16", "i8", "u8"],
        }
    ]
}

Outputs = NDArray[Any] | tuple[NDArray[Any], ...]

# Otherwise, under RUST_BACKTRACE, every refusal carries a slow and long backtrace.
os.environ["RUST_LIB_BACKTRACE"] = "0"

_IMPORTER = tract.onnx()


def pool(x: NDArray[Any], case: Case) -> dict[str, Outputs | Exception]:
    # The channel count stays concrete, as tract's window pools require.
    symbols = {axis: f"size{axis}" for axis in range(x.ndim) if axis != 1}
    symbolic = [symbols.get(axis, size) for axis, size in enumerate(x.shape)]
    paths: dict[str, tuple[Sequence[int | str], dict[str, int]]] = {
        "concrete": (x.shape, {}),
        "symbolic": (symbolic, {}),
        "bound": (symbolic, {symbol: x.shape[axis] for axis, symbol in symbols.items()}),
    }
    if case.path in paths:
        paths = {case.path: paths[case.path]}
    return {
        path: _run(make_model(x, case, shape).SerializeToString(), x, bindings)
        for path, (shape, bindings) in paths.items()
    }


def _run(onnx_bytes: bytes, x: NDArray[Any], bindings: dict[str, int]) -> Outputs | Exception:
    """`bindings` replace symbols between decluttering and optimising."""
    try:
        model = _load(onnx_bytes).into_model()
        if bindings:
            model.transform(tract.SetSymbols(bindings))
        outputs = [tensor.to_numpy() for tensor in model.into_runnable().run([x])]
    except tract.TractError as error:
        return Invalid(" ".join(str(error).split()))
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


def _load(onnx_bytes: bytes) -> tract.InferenceModel:
    # tract loads only from a path. A file without a name leaves nothing behind when tract aborts.
    with tempfile.TemporaryFile() as file:
        file.write(onnx_bytes)
        file.flush()
        return _IMPORTER.load(f"/proc/self/fd/{file.fileno()}")
