"""A converter from ONNX to OpenVINO, after the ONNX importer of nGraph in 2020.

It respells the attributes, and leaves the tensor as it is.

    poolcheck check --target python:examples/converters/ngraph.py:original
"""

import math
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from destination import Array, evaluate
from poolcheck import Case

CAPABILITIES = {
    "supports": [
        {
            "opsets": ["onnx:1-12"],
            "ops": ["MaxPool", "AveragePool"],
            # OpenVINO has no more axes, and no window longer than the padded input.
            "spatial_rank": {"max": 3},
            "without": ["oversized-window"],
        }
    ],
    # ONNX has checked a model before a converter sees it.
    "invalid_cases": False,
    "gate_cases": 5000,
}

AUTO_PADS = {
    "NOTSET": "explicit",
    "VALID": "valid",
    "SAME_UPPER": "same_upper",
    "SAME_LOWER": "same_lower",
}


def trim_end_pads(target: dict[str, Any], sizes: tuple[int, ...]) -> None:
    """OpenVINO refuses exclude-pad with a pad as long as the window, even one that none reaches."""
    for i, size in enumerate(sizes):
        kernel, end = target["kernel"][i], target["pads_end"][i]
        if end >= kernel and target["rounding_type"] == "floor":
            unreached = (target["pads_begin"][i] + size + end - kernel) % target["strides"][i]
            target["pads_end"][i] = max(end - unreached, 0)
        elif end >= kernel:
            target["pads_end"][i] = kernel - 1


def to_column_major(indices: Array, sizes: tuple[int, ...]) -> Array:
    plane, position = np.divmod(indices, math.prod(sizes))
    position = np.ravel_multi_index(np.unravel_index(position, sizes), sizes, order="F")
    return np.asarray(plane * math.prod(sizes) + position)


@dataclass(frozen=True)
class Importer:
    """Each field switches on one mistake of the original."""

    drops_ceil_mode: bool = False
    drops_dilations: bool = False
    has_one_output: bool = False
    drops_storage_order: bool = False

    def __call__(self, x: Array, case: Case) -> Array | tuple[Array, Array]:
        source, sizes = case.attributes, x.shape[2:]
        auto_pad = AUTO_PADS[source.get("auto_pad", "NOTSET")]
        pads = source.get("pads", [0] * 2 * len(sizes))
        # Unlike OpenVINO, ONNX does not round up under VALID.
        rounds_up = source.get("ceil_mode") and auto_pad == "explicit" and not self.drops_ceil_mode
        target = {
            "kernel": source["kernel_shape"],
            "strides": source.get("strides", [1] * len(sizes)),
            "pads_begin": pads[: len(sizes)],
            "pads_end": pads[len(sizes) :],
            "auto_pad": auto_pad,
            "rounding_type": "ceil_torch" if rounds_up else "floor",
        }
        if case.op == "AveragePool":
            target["exclude-pad"] = not source.get("count_include_pad")
            if target["exclude-pad"]:
                trim_end_pads(target, sizes)
            return evaluate("openvino:14", "AvgPool", target, x)[0]

        if "dilations" in source and not self.drops_dilations:
            target["dilations"] = source["dilations"]
        if self.has_one_output or not case.indices:
            return evaluate("openvino:14", "MaxPool", target, x)[0]
        output, indices = evaluate("openvino:14", "MaxPool", target, x, indices=True)
        if source.get("storage_order") and not self.drops_storage_order:
            indices = to_column_major(indices, sizes)
        return output, indices


original = Importer(**{field.name: True for field in fields(Importer)})
repaired = Importer()

# One mistake at a time, under its own name: python:ngraph.py:drops_dilations.
globals().update({field.name: Importer(**{field.name: True}) for field in fields(Importer)})
