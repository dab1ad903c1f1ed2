"""Runs each code path, and holds its answer to the right ones. Any call_ module supplies `run`."""

import faulthandler
import math
import resource
import sys
from typing import Any

import numpy as np
from call_program import run
from given import (
    ANY_OUTPUT_IS_RIGHT,
    INDEX_TYPE,
    MOST_MEBIBYTES,
    MOST_SECONDS,
    PATHS,
    REFUSAL_IS_RIGHT,
    RIGHT_OUTPUTS,
    WANTS_INDICES,
    X,
)
from numpy.typing import NDArray

# The rest compares, and is the same for every finding.

MOST_ROWS = 16


def exact(number: float) -> Any:
    """The value of the element type that these digits stand for."""
    return np.array(number, X.dtype).item()


def is_right(element: Any, value: float, index: int | None) -> bool:
    _, right_value, right_index, leeways = element
    # Unlike ==, this tells the zeros apart and takes NaN for NaN.
    if repr(value) == repr(exact(right_value)) and index == right_index:
        return True
    return any(
        (math.isnan(value) if math.isnan(low) else exact(low) <= value <= exact(high))
        and (not indices or indices[0] <= index <= indices[1])
        for low, high, *indices in leeways
    )


def wrong_form(shape: list[int], outputs: list[NDArray[Any]]) -> str | None:
    forms = [("output", X.dtype)] + [("indices", np.dtype(INDEX_TYPE))] * WANTS_INDICES
    if len(outputs) < len(forms):
        return "the indices are missing"
    for (name, dtype), array in zip(forms, outputs):
        if (list(array.shape), array.dtype) != (shape, dtype):
            return f"{name}: expected {dtype} {shape}, actual {array.dtype} {list(array.shape)}"
    return None


def shown(value: Any, index: int | None) -> str:
    return str(value) if index is None else f"{value!s} at {index}"


def compare(right: Any, outputs: list[NDArray[Any]]) -> tuple[float, list[str]]:
    """How many elements are wrong under one reading, and lines that show them."""
    reading, shape, elements = right
    if problem := wrong_form(shape, outputs):
        return math.inf, [f"under {reading}", problem]
    rows = []
    for element in elements:
        position, right_value, right_index, _ = element
        value = outputs[0].flat[position]
        index = int(outputs[1].flat[position]) if WANTS_INDICES else None
        place = str([int(i) for i in np.unravel_index(position, shape)])
        texts = place, shown(X.dtype.type(right_value), right_index), shown(value, index)
        rows.append((is_right(element, value.item(), index), position, texts))
    lines = [f"under {reading}", f"{'element':20} {'expected':24} actual"]
    for passes, _, texts in sorted(sorted(rows)[:MOST_ROWS], key=lambda row: row[1]):
        lines.append("{:20} {:24} {}".format(*texts) + ("" if passes else "    <- wrong"))
    wrong = sum(not row[0] for row in rows)
    if math.prod(shape) > MOST_ROWS:
        lines.append(f"{wrong} wrong among {len(rows)} checked of {math.prod(shape)} elements")
    return wrong, lines


def judge(answer: list[NDArray[Any]] | Exception) -> tuple[bool, list[str]]:
    if isinstance(answer, Exception):
        is_refusal = not isinstance(answer, (MemoryError, ChildProcessError))
        return is_refusal and REFUSAL_IS_RIGHT, [f"actual: {answer!r}"]
    if not RIGHT_OUTPUTS:
        return ANY_OUTPUT_IS_RIGHT, [f"actual: an output of shape {list(answer[0].shape)}"]
    wrong, lines = min((compare(right, answer) for right in RIGHT_OUTPUTS), key=lambda one: one[0])
    return wrong == 0, lines


def expectation() -> str:
    shapes = dict.fromkeys(f"{X.dtype} {shape}" for _, shape, _ in RIGHT_OUTPUTS)
    others = ["any output"] * ANY_OUTPUT_IS_RIGHT + ["a refusal"] * REFUSAL_IS_RIGHT
    return " or ".join([*shapes, *others])


def main() -> int:
    faulthandler.enable()
    if MOST_MEBIBYTES:
        # With room for the interpreter and its packages.
        limit = int((MOST_MEBIBYTES + 2048) * 2**20) + 4 * X.nbytes
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    print(f"input: {X.dtype} {list(X.shape)} {X.ravel()!s}\nexpected: {expectation()}")
    status = 0
    for path in PATHS:
        print(f"\nrunning {path!a}" if path else "\nrunning", flush=True)
        if MOST_SECONDS:
            faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
        answers: Any
        try:
            answers = run(path)
        except Exception as error:  # noqa: BLE001 (a runtime refuses a case with any exception)
            answers = error
        faulthandler.cancel_dump_traceback_later()
        for name, answer in (answers if isinstance(answers, dict) else {path: answers}).items():
            passes, lines = judge(answer)
            verdict = ("PASS" if passes else "FAIL") + (f" {name!a}" if name != path else "")
            print(*(f"  {line}" for line in lines), verdict, sep="\n", flush=True)
            status |= not passes
    return status


if __name__ == "__main__":
    sys.exit(main())
