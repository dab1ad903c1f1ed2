"""The binary transport of docs/exec.md: a line of JSON, then the bytes of its tensors."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from . import Axis, Case, Divisor, IndexNumbering, Plan, Unsupported

Array = NDArray[Any]
Json = dict[str, Any]

_DTYPES: dict[str, np.dtype[Any]] = {
    "f64": np.dtype(np.float64),
    "f32": np.dtype(np.float32),
    "f16": np.dtype(np.float16),
    "i8": np.dtype(np.int8),
    "u8": np.dtype(np.uint8),
    "i32": np.dtype(np.int32),
    "i64": np.dtype(np.int64),
}
with suppress(ImportError):
    import ml_dtypes

    _DTYPES["bf16"] = np.dtype(ml_dtypes.bfloat16)

_NAMES = {dtype: name for name, dtype in _DTYPES.items()}


def name_of(array: Array) -> str | None:
    """What poolcheck calls the array's element type, if it has that type."""
    return _NAMES.get(array.dtype)


def _plan_from(fields: Json) -> Plan:
    fields["axes"] = tuple(Axis(**axis) for axis in fields["axes"])
    fields["output_shape"] = tuple(fields["output_shape"])
    fields["divisor"] = Divisor(**fields["divisor"])
    if numbering := fields["indices"]:
        numbering["axis_steps"] = tuple(numbering["axis_steps"])
        fields["indices"] = IndexNumbering(**numbering)
    return Plan(**fields)


def case_from(request: Json) -> Case:
    family, _, version = request["opset"].partition(":")
    plan = _plan_from(request["plan"]) if request["plan"] else None
    return Case(
        opset=family,
        version=int(version or 0),
        op=request["op"],
        attributes=request["attributes"],
        indices=request.get("indices", False),
        dtype=request["input"]["dtype"],
        layout=request.get("layout", plan.layout if plan else "planar"),
        plan=plan,
        path=request.get("path"),
    )


def read_input(tensor: Json, stream: BinaryIO) -> Array:
    """Takes the tensor's bytes from the stream even where it then raises Unsupported."""
    count = math.prod(tensor["shape"])
    dtype = _DTYPES.get(tensor["dtype"])
    if dtype is None:
        stream.read(2 * count)
        raise Unsupported("bf16 needs the Python package ml_dtypes")
    flat = np.frombuffer(stream.read(count * dtype.itemsize), dtype)
    try:
        return flat.reshape(tensor["shape"]).copy()
    except ValueError as error:
        raise Unsupported(f"NumPy cannot hold the input: {error}") from None


def write(stream: BinaryIO, message: Json, arrays: Sequence[Array] = ()) -> None:
    stream.write(json.dumps(message).encode() + b"\n")
    stream.writelines(array.tobytes() for array in arrays)
    stream.flush()
