"""Every pooling operator on NumPy arrays, from the resolved plan.

poolcheck check --target python:examples/python/pool.py:pool
"""

import itertools
import math
from typing import Any

import numpy as np
import poolcheck
from numpy.typing import NDArray

Array = NDArray[Any]

VERSION = "1.0"
CAPABILITIES = {
    "supports": [{"dtypes": ["f32", "f16"]}],
    "layouts": ["planar"],
}


def divisor_of(plan: poolcheck.Plan, window: tuple[int, ...]) -> int:
    if plan.divisor.count == "fixed":
        return plan.divisor.value
    taps = {
        "real_taps": poolcheck.Axis.real_taps,
        "padded_taps": poolcheck.Axis.padded_taps,
        "all_taps": poolcheck.Axis.taps,
    }[plan.divisor.count]
    count = math.prod(len(taps(axis, o)) for axis, o in zip(plan.axes, window, strict=True))
    return max(count, 1) if plan.divisor.at_least_one else count


def reduce(plan: poolcheck.Plan, values: Array, divisor: int) -> Any:
    """`values` has a row of taps for each batch and channel."""
    if plan.reduction == "maximum":
        return values.max(axis=-1, initial=-np.inf)
    if plan.reduction == "average":
        return values.sum(axis=-1) / divisor
    powers = np.power(np.abs(values) if plan.absolute else values, plan.p)
    return np.power(powers.sum(axis=-1), 1 / plan.p) / divisor


def indices_of(numbering: poolcheck.IndexNumbering, values: Array, taps: list[range]) -> Any:
    if values.size == 0:
        return -1
    batch, channel = np.indices(values.shape[:2])
    best = np.unravel_index(values.argmax(axis=-1), [len(along) for along in taps])
    index: Any = batch * numbering.batch_step + channel * numbering.channel_step
    for along, tap, step in zip(taps, best, numbering.axis_steps, strict=True):
        index += (along.start + tap * along.step) * step
    return index


@np.errstate(all="ignore")
def pool(x: Array, case: poolcheck.Case) -> Array | tuple[Array, Array]:
    plan = case.plan
    if plan is None:
        raise poolcheck.Invalid("the case breaks a rule of its opset")
    planes = (plan.batch, plan.channels)
    wide = x.astype(np.float64).reshape(*planes, *(axis.input for axis in plan.axes))
    output = np.empty((*planes, *(axis.output for axis in plan.axes)))
    indices = np.empty(output.shape, np.int64)

    for window in itertools.product(*(range(axis.output) for axis in plan.axes)):
        taps = [axis.real_taps(o) for axis, o in zip(plan.axes, window, strict=True)]
        box = [slice(t.start, t.stop, t.step) if t else slice(0) for t in taps]
        values = wide[:, :, *box].reshape(*planes, math.prod(map(len, taps)))
        at: tuple[slice | int, ...] = (slice(None), slice(None), *window)
        output[at] = reduce(plan, values, divisor_of(plan, window))
        if plan.indices:
            indices[at] = indices_of(plan.indices, values, taps)

    result = output.astype(x.dtype).reshape(plan.output_shape)
    if plan.indices is None:
        return result
    index_type = np.int32 if plan.indices.dtype == "i32" else np.int64
    return result, indices.astype(index_type).reshape(plan.output_shape)
