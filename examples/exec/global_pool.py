"""ONNX's GlobalMaxPool and GlobalAveragePool, with the standard library alone.

poolcheck check --target 'exec:python3 examples/exec/global_pool.py' --opset onnx
"""

import json
import math
import sys
from typing import Any


def maximum(values: list[float]) -> float:
    return math.nan if any(map(math.isnan, values)) else max(values, default=-math.inf)


def average(values: list[float]) -> float:
    return sum(values) / len(values) if values else math.nan


OPERATORS = {"GlobalMaxPool": maximum, "GlobalAveragePool": average}


def answer(case: dict[str, Any]) -> dict[str, Any]:
    if not case["opset"].startswith("onnx:") or case["op"] not in OPERATORS:
        return {"unsupported": "only two of ONNX's global pools"}
    shape = case["input"]["shape"]
    if len(shape) < 3:
        return {"invalid": "the input has no spatial axis"}
    data = [float(value) for value in case["input"]["data"]]  # Also reads "nan" and "-inf".
    size = math.prod(shape[2:])
    planes = (data[i * size : (i + 1) * size] for i in range(shape[0] * shape[1]))
    return {
        "output": {
            "shape": shape[:2] + [1] * len(shape[2:]),
            "data": [OPERATORS[case["op"]](plane) for plane in planes],
        }
    }


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
