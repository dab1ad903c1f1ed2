"""The loop that one would write without poolcheck: draw a case, pool it twice, and compare."""

import itertools
import math
import random
import time
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

Array = NDArray[np.float32]

# By spatial rank: the greatest batch, channel count and axis length.
LIMITS = {1: (2, 3, 14), 2: (1, 2, 7), 3: (1, 2, 4)}

EVERY_PLANE = (slice(None), slice(None))


@dataclass
class Case:
    x: Array
    is_max: bool
    kernel: list[int]
    stride: list[int]
    pad: list[int]
    ceil_mode: bool
    count_include_pad: bool


def draw_case(choices: random.Random, values: np.random.Generator) -> Case:
    rank = choices.choice((1, 1, 2, 2, 3))
    batch, channels, length = LIMITS[rank]
    sizes = [choices.randint(1, length) for _ in range(rank)]
    kernel = [choices.randint(1, min(size, 4)) for size in sizes]
    shape = [choices.randint(1, batch), choices.randint(1, channels), *sizes]
    return Case(
        x=values.standard_normal(shape, dtype=np.float32),
        is_max=choices.random() < 0.5,
        kernel=kernel,
        stride=[choices.randint(1, 3) for _ in sizes],
        pad=[choices.randint(0, size // 2) for size in kernel],
        ceil_mode=choices.random() < 0.5,
        count_include_pad=choices.random() < 0.5,
    )


def windows(case: Case, axis: int) -> list[tuple[slice, int]]:
    """Each window's part of the input along one axis, and its factor in the divisor."""
    size = case.x.shape[2 + axis]
    kernel, stride, pad = case.kernel[axis], case.stride[axis], case.pad[axis]
    room = size + 2 * pad - kernel + (stride - 1 if case.ceil_mode else 0)
    found = []
    for start in range(-pad, min(room - pad + 1, size), stride):
        end = min(start + kernel, size + pad)
        real = slice(max(start, 0), min(end, size))
        found.append((real, end - start if case.count_include_pad else real.stop - real.start))
    return found


def reference(case: Case) -> Array:
    """One NumPy call for each output position, over all batches and channels."""
    axes = tuple(range(2, case.x.ndim))
    per_axis = [windows(case, axis) for axis in range(len(axes))]
    columns: list[Array] = []
    for window in itertools.product(*per_axis):
        taps = case.x[(*EVERY_PLANE, *(real for real, _ in window))]
        if case.is_max:
            columns.append(taps.max(axes))
        else:
            divisor = np.float32(math.prod(count for _, count in window))
            columns.append(taps.sum(axes) / divisor)
    return np.stack(columns, axis=-1).reshape(*case.x.shape[:2], *map(len, per_axis))


def with_torch(case: Case) -> Array:
    name = f"{'max' if case.is_max else 'avg'}_pool{case.x.ndim - 2}d"
    options = {} if case.is_max else {"count_include_pad": case.count_include_pad}
    pooled: Array = getattr(torch.nn.functional, name)(
        torch.from_numpy(case.x),
        case.kernel,
        case.stride,
        case.pad,
        ceil_mode=case.ceil_mode,
        **options,
    ).numpy()
    return pooled


def time_loop(cases: int) -> tuple[float, float]:
    """Returns the seconds taken and the mean number of input elements."""
    torch.set_num_threads(1)
    choices, values = random.Random(1), np.random.default_rng(1)
    elements = 0
    start = time.perf_counter()
    with torch.inference_mode():
        for _ in range(cases):
            case = draw_case(choices, values)
            expected, actual = reference(case), with_torch(case)
            if expected.shape != actual.shape or not np.allclose(expected, actual, atol=1e-5):
                raise RuntimeError(f"NumPy and torch disagree on {case}")
            elements += case.x.size
    return time.perf_counter() - start, elements / cases
