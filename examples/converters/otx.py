"""A converter from OpenVINO to torch, after the lowering in OpenVINO Training Extensions.

It pads the tensor itself, since torch has no uneven pads, and then pools without padding.

    poolcheck check --target python:examples/converters/otx.py:original
"""

import math
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from destination import Array, evaluate
from poolcheck import Case, Invalid

CAPABILITIES = {
    "supports": [
        {
            "opsets": ["openvino:1-15"],
            "ops": ["MaxPool", "AvgPool"],
            "dtypes": ["f32"],
            "input": {"min": 1},
        }
    ],
    # OpenVINO has checked a model before a converter sees it.
    "invalid_cases": False,
    "gate_cases": 5000,
}


@dataclass(frozen=True)
class Axis:
    size: int
    kernel: int
    stride: int
    dilation: int
    begin: int
    end: int
    # Cells added past the end pad, or cut off if negative, so that torch need not round up.
    overhang: int

    @property
    def padded_size(self) -> int:
        return self.begin + self.size + self.end + self.overhang


def pad(x: Array, axes: list[Axis], padding: float, overhang: float) -> Array:
    planes = [(0, 0), (0, 0)]
    x = np.pad(x, planes + [(a.begin, a.end) for a in axes], constant_values=padding)
    x = np.pad(x, planes + [(0, max(a.overhang, 0)) for a in axes], constant_values=overhang)
    return x[tuple(map(slice, [*x.shape[:2], *(a.padded_size for a in axes)]))]


def remove_padding(indices: Array, axes: list[Axis]) -> Array:
    """Positions in a padded plane, as positions in the input's plane."""
    padded = np.unravel_index(indices, [a.padded_size for a in axes])
    positions = [position - a.begin for position, a in zip(padded, axes, strict=True)]
    is_real = np.all([(p >= 0) & (p < a.size) for p, a in zip(positions, axes, strict=True)], 0)
    # Padding wins only by a tie with -inf. Then the window's first real element is as great.
    for i, (window, a) in enumerate(zip(np.indices(indices.shape[2:]), axes, strict=True)):
        start = window * a.stride - a.begin
        first = np.where(start < 0, start % a.dilation, start)
        positions[i] = np.where(is_real, positions[i], first)
    return np.asarray(np.ravel_multi_index(positions, [a.size for a in axes], mode="clip"))


@dataclass(frozen=True)
class Lowering:
    """Each field switches on one mistake of the original."""

    pads_maximum_with_zeros: bool = False
    ignores_exclude_pad: bool = False
    indices_count_padding: bool = False
    indices_per_plane: bool = False
    same_ignores_dilation: bool = False
    uses_ceil_mode: bool = False
    misspells_same_lower: bool = False
    rejects_axis: bool = False
    rejects_ceil_torch: bool = False
    ignores_index_type: bool = False

    def __call__(self, x: Array, case: Case) -> Array | tuple[Array, Array]:
        if not 3 <= x.ndim <= 5:
            raise Invalid("torch pools over one to three axes")
        attributes = case.attributes
        auto_pad = attributes.get("auto_pad", "explicit").lower()
        rounding = attributes.get("rounding_type", "floor").lower()
        if self.misspells_same_lower and auto_pad == "same_lower":
            raise Invalid("auto_pad must be one of explicit, valid, same_upper, same_Lower")
        if self.rejects_ceil_torch and rounding == "ceil_torch":
            raise Invalid("rounding_type must be floor or ceil")
        if self.rejects_axis and attributes.get("axis", 0) != 0:
            raise Invalid("axis must be 0")

        ceil_mode = self.uses_ceil_mode and rounding == "ceil"
        if ceil_mode or auto_pad.startswith("same"):
            rounding = "floor"
        axes = [self._axis(attributes, i, n, auto_pad, rounding) for i, n in enumerate(x.shape[2:])]
        arguments = {
            "kernel_size": [a.kernel for a in axes],
            "stride": [a.stride for a in axes],
            "ceil_mode": ceil_mode,
        }
        if case.op == "AvgPool":
            return self._average(x, axes, arguments, attributes.get("exclude-pad", True))

        arguments["dilation"] = [a.dilation for a in axes]
        padded = pad(x, axes, 0 if self.pads_maximum_with_zeros else -math.inf, -math.inf)
        op = f"max_pool{len(axes)}d"
        output, indices = evaluate("torch", op, arguments, padded, indices=True)
        return (output, self._renumber(indices, x, axes, attributes)) if case.indices else output

    def _axis(
        self, attributes: dict[str, Any], i: int, size: int, auto_pad: str, rounding: str
    ) -> Axis:
        def entry(name: str, default: int) -> int:
            return int(attributes[name][i]) if name in attributes else default

        kernel, stride, dilation = entry("kernel", 1), entry("strides", 1), entry("dilations", 1)
        extent = (kernel - 1) * dilation + 1
        begin = end = overhang = 0
        if auto_pad == "explicit":
            begin, end = entry("pads_begin", 0), entry("pads_end", 0)
        elif auto_pad != "valid":
            last_start = (size - 1) // stride * stride
            total = max(0, last_start + (kernel if self.same_ignores_dilation else extent) - size)
            begin = total // 2 if auto_pad == "same_upper" else total - total // 2
            end = total - begin
        if rounding != "floor":
            room = begin + size + end - extent
            overhang = -room % stride
            if rounding == "ceil_torch" and room + overhang >= begin + size:
                overhang -= stride
        return Axis(size, kernel, stride, dilation, begin, end, overhang)

    def _average(
        self, x: Array, axes: list[Axis], arguments: dict[str, Any], exclude_pad: bool
    ) -> Array:
        def mean(padded: Array) -> Array:
            return evaluate("torch", f"avg_pool{len(axes)}d", arguments, padded)[0]

        # torch divides by every cell of the padded tensor, whatever count_include_pad says.
        counts_padding = not exclude_pad or self.ignores_exclude_pad
        counts_overhang = not exclude_pad and any(a.begin or a.end for a in axes)
        counted = pad(np.ones((1, 1, *x.shape[2:])), axes, counts_padding, counts_overhang)
        if counted.all():
            return mean(pad(x, axes, 0, 0))
        # The mean of the cells that do count corrects that. In f64, so as to round only once.
        total, share = mean(pad(x.astype(np.float64), axes, 0, 0)), mean(counted)
        undefined = np.full_like(total, math.nan if exclude_pad else 0)
        return np.divide(total, share, out=undefined, where=share != 0).astype(x.dtype)

    def _renumber(
        self, indices: Array, x: Array, axes: list[Axis], attributes: dict[str, Any]
    ) -> Array:
        """torch numbers each padded plane, and OpenVINO the input's dimensions from `axis` on."""
        if not self.indices_count_padding:
            indices = remove_padding(indices, axes)
        if not self.indices_per_plane:
            planes = np.arange(math.prod(x.shape[:2])).reshape(x.shape[:2] + (1,) * len(axes))
            indices = indices + planes * math.prod(x.shape[2:])
        if (axis := attributes.get("axis", 0)) != 0:
            indices = indices % math.prod(x.shape[axis:])
        is_narrow = attributes.get("index_element_type", "i64").lower() == "i32"
        return indices.astype(np.int32 if is_narrow and not self.ignores_index_type else np.int64)


original = Lowering(**{field.name: True for field in fields(Lowering)})
repaired = Lowering()

# One mistake at a time, under its own name: python:otx.py:indices_per_plane.
globals().update({field.name: Lowering(**{field.name: True}) for field in fields(Lowering)})
