"""What a function under test gets from poolcheck, and what it may raise."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

__all__ = ["Axis", "Case", "Divisor", "IndexNumbering", "Invalid", "Layout", "Plan", "Unsupported"]

Layout = Literal["planar", "channels-last"]


class Invalid(Exception):
    """The case breaks a rule of its opset."""


class Unsupported(Exception):
    """The function does not cover the case."""


@dataclass(frozen=True)
class Axis:
    """The windows along one spatial axis."""

    input: int
    output: int
    kernel: int
    stride: int
    dilation: int
    pad_begin: int
    pad_end: int
    adaptive: bool

    def taps(self, window: int) -> range:
        """The positions of all of a window's taps, on the input or off it."""
        if self.adaptive:
            end = -(-(window + 1) * self.input // self.output)
            return range(window * self.input // self.output, end)
        start = window * self.stride - self.pad_begin
        return range(start, start + self.kernel * self.dilation, self.dilation)

    def real_taps(self, window: int) -> range:
        """The taps on the input. There may be none."""
        taps = self.taps(window)
        return taps[_count_below(taps, 0) : _count_below(taps, self.input)]

    def padded_taps(self, window: int) -> range:
        """The taps on the input or its padding, without those that overhang the padding."""
        taps = self.taps(window)
        return taps[: _count_below(taps, self.input + self.pad_end)]


def _count_below(taps: range, position: int) -> int:
    return len(range(taps.start, position, taps.step))


@dataclass(frozen=True)
class Divisor:
    """What a window's sum or norm is divided by: a count of its taps, or `value` if fixed."""

    count: Literal["real_taps", "padded_taps", "all_taps", "fixed"]
    value: int
    at_least_one: bool


@dataclass(frozen=True)
class IndexNumbering:
    """An element's index is the sum of its batch, channel and positions, each times its step."""

    dtype: str
    batch_step: int
    channel_step: int
    axis_steps: tuple[int, ...]


@dataclass(frozen=True)
class Plan:
    """What a case means once the rules of its opset are applied."""

    reduction: Literal["maximum", "average", "lp"]
    layout: Layout
    has_batch_axis: bool
    batch: int
    channels: int
    axes: tuple[Axis, ...]
    output_shape: tuple[int, ...]
    divisor: Divisor
    integer_rounding: Literal["toward_zero", "half_to_even"]
    p: float
    absolute: bool
    indices: IndexNumbering | None


@dataclass(frozen=True)
class Case:
    """One question, less its input. An invalid one has no plan."""

    opset: str
    version: int
    op: str
    attributes: dict[str, Any]
    indices: bool
    dtype: str
    layout: Layout
    plan: Plan | None
    #: If set, the only code path of interest. The function may leave out the others.
    path: str | None = None
