"""Evaluates a converted operator, by piping it through `poolcheck eval` as a case.

The program is $POOLCHECK, else the one built in this checkout, else the one on PATH.
"""

import functools
import json
import math
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from poolcheck import Invalid, Unsupported

Array = NDArray[Any]

_DTYPES = {
    "f64": "float64",
    "f32": "float32",
    "f16": "float16",
    "i8": "int8",
    "u8": "uint8",
    "i32": "int32",
    "i64": "int64",
}
_NAMES = {numpy_name: name for name, numpy_name in _DTYPES.items()}


def evaluate(
    opset: str, op: str, attributes: dict[str, Any], x: Array, *, indices: bool = False
) -> list[Array]:
    """The output, and the indices if asked for. Where the destination refuses, so does this."""
    case = {
        "opset": opset,
        "op": op,
        "attributes": attributes,
        "indices": indices,
        "input": _to_json(x),
    }
    evaluator = _evaluator()
    assert evaluator.stdin and evaluator.stdout
    print(json.dumps(case), file=evaluator.stdin, flush=True)
    line = evaluator.stdout.readline()
    if not line:
        # An exception would count as a refusal by the converter, which passes an invalid case.
        raise SystemExit(f"poolcheck eval ended with status {evaluator.wait()}")
    answer = json.loads(line)
    if "invalid" in answer:
        raise Invalid(f"{opset} {op}: {answer['invalid']}")
    if "unsupported" in answer:
        raise Unsupported(f"{opset} {op}: {answer['unsupported']}")
    return [_from_json(answer[key]) for key in ("output", "indices") if key in answer]


@functools.cache
def _evaluator() -> "subprocess.Popen[str]":
    """One process serves all cases, and ends with its input."""
    built = Path(__file__).resolve().parent / "../../build/bin/poolcheck"
    program = os.environ.get("POOLCHECK") or (built if built.exists() else "poolcheck")
    try:
        return subprocess.Popen(
            [program, "eval"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
    except OSError as error:
        raise SystemExit(f"cannot start {program}; set POOLCHECK to its path: {error}") from error


def _to_json(x: Array) -> dict[str, Any]:
    data = [value if math.isfinite(value) else str(value) for value in x.ravel().tolist()]
    return {"dtype": _NAMES[x.dtype.name], "shape": x.shape, "data": data}


def _from_json(tensor: dict[str, Any]) -> Array:
    data = [float(value) if isinstance(value, str) else value for value in tensor["data"]]
    return np.array(data, _DTYPES[tensor["dtype"]]).reshape(tensor["shape"])
