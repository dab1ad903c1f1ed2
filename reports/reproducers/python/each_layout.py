"""Puts the case to a user's target in each layout, and names the answers as poolcheck does."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from given import LAYOUTS, TARGET, X


def target() -> str:
    return sys.argv[1] if len(sys.argv) > 1 else TARGET


def give_up(why: str) -> NoReturn:
    print(f"cannot try {target()!a}: {why}", file=sys.stderr)
    sys.exit(2)


def in_each_layout(path: str, ask: Callable[..., dict[str, Any]]) -> dict[str, Any]:
    """`ask(x, layout, plan)` gives arrays or an exception for each of the target's code paths."""
    answers = {}
    for layout, axes, plan in [one for one in LAYOUTS if path.endswith(one[0] or "")] or LAYOUTS:
        x = np.moveaxis(X, *axes) if axes else X
        for name, answer in ask(x.copy(order="C"), layout, plan).items():
            if axes and isinstance(answer, list):
                answer = [np.moveaxis(y, *axes[::-1]) if y.ndim == X.ndim else y for y in answer]
            answers[" ".join(filter(None, [name, layout]))] = answer
    if path in answers:
        return {path: answers[path]}
    # A code path may leave the case to the others.
    covered = {key: one for key, one in answers.items() if not isinstance(one, NotImplementedError)}
    return covered or answers
