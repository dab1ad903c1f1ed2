"""Puts the case to an exec: target. Whatever breaks the protocol is a ChildProcessError."""

import faulthandler
import json
import math
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import numpy as np
from each_layout import give_up, in_each_layout, target
from given import ATTRIBUTES, DTYPE, INDEX_TYPE, MOST_SECONDS, OP, OPSET, WANTS_INDICES, X
from numpy.typing import NDArray

TYPES = {"f64": "f8", "f32": "f4", "f16": "f2", "i8": "i1", "u8": "u1", "i32": "i4", "i64": "i8"}
NO_PROGRAM = (126, 127)  # The shell's statuses for a command that it cannot start.


@contextmanager
def started(seconds: float) -> Iterator[tuple[IO[bytes], IO[bytes], subprocess.Popen[bytes]]]:
    """Ends the program, and all that it started, after the block or after so long."""
    program = subprocess.Popen(
        ["/bin/sh", "-c", target()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        start_new_session=True,
    )
    assert program.stdin and program.stdout

    def end() -> None:
        with suppress(ProcessLookupError):
            os.killpg(program.pid, signal.SIGKILL)

    timer = threading.Timer(seconds, end)
    timer.start()
    try:
        yield program.stdin, program.stdout, program
    finally:
        timer.cancel()
        end()
        program.wait()


def next_line(stream: IO[bytes]) -> bytes:
    return next((line for line in stream if line.strip()), b"")


def read_greeting() -> dict[str, Any]:
    """A program that greets does so with no input too."""
    with started(30) as (cases, answers, program):
        cases.close()
        line = next_line(answers)
        if not line and program.wait() in NO_PROGRAM:
            give_up("it does not start")
    with suppress(ValueError):
        if isinstance(greeting := json.loads(line), dict) and "poolcheck" in greeting:
            return greeting
    return {}


def request(x: NDArray[Any], layout: str | None, plan: Any) -> bytes:
    tensor: dict[str, Any] = {"dtype": DTYPE, "shape": x.shape}
    case: dict[str, Any] = {"opset": OPSET, "op": OP, "attributes": ATTRIBUTES, "input": tensor}
    case |= {"indices": True} if WANTS_INDICES else {}
    case |= {"layout": layout} if layout else {}
    case |= {"plan": plan} if "plan" in GREETING.get("wants", []) else {}
    if GREETING.get("transport") == "binary":
        return json.dumps(case).encode() + b"\n" + x.tobytes()
    tensor["data"] = [v if math.isfinite(v) else str(v) for v in x.ravel().tolist()]
    return json.dumps(case).encode() + b"\n"


def array_from(tensor: Any, default_type: Any, stream: IO[bytes]) -> NDArray[Any]:
    name = tensor.get("dtype")
    dtype = np.dtype(X.dtype if name == DTYPE else TYPES[name] if name else default_type)
    if "data" not in tensor and GREETING.get("transport") == "binary":
        flat = np.frombuffer(stream.read(math.prod(tensor["shape"]) * dtype.itemsize), dtype)
    elif dtype.kind in "iu":
        if any(value != int(value) for value in tensor["data"]):
            raise ValueError("a fraction among integers")
        flat = np.array([int(value) for value in tensor["data"]], dtype)
    else:
        with np.errstate(over="ignore"):
            flat = np.array([float(value) for value in tensor["data"]]).astype(dtype)
    return flat.reshape(tensor["shape"])


def answer_from(answer: Any, stream: IO[bytes], is_valid: bool) -> Any:
    if "invalid" in answer:
        return ValueError(answer["invalid"])
    if "unsupported" in answer:
        return NotImplementedError(answer["unsupported"])
    if not is_valid and "data" in answer["output"]:
        return [np.array(answer["output"]["data"])]
    types = {"output": X.dtype} | ({"indices": INDEX_TYPE} if answer.get("indices") else {})
    return [array_from(answer[key], dtype, stream) for key, dtype in types.items()]


def parsed(line: bytes) -> Any:
    """As JSON, but with the ways in which C prints NaN, infinity and a negative zero."""
    line = re.sub(rb"(?<=[\[,])\s*(-?nan|-?inf|-0)\s*(?=[\],])", rb'"\1"', line)
    return json.loads(line.decode(errors="replace"))


def ask(x: NDArray[Any], layout: str | None, plan: Any) -> dict[str, Any]:
    # Ending this script at a timeout would leave the program running.
    faulthandler.cancel_dump_traceback_later()
    with started(START_SECONDS + (MOST_SECONDS or 600)) as (cases, answers, program):
        if GREETING:
            next_line(answers)
        with suppress(BrokenPipeError):
            cases.write(request(x, layout, plan))
            cases.flush()
        if not (line := next_line(answers)):
            if program.wait() == -signal.SIGKILL:
                raise ChildProcessError("no answer in time, or killed")
            raise ChildProcessError(f"no answer, and exit status {program.wait()}")
        try:
            reply = parsed(line)
            paths = reply.get("paths", {"": reply})
            result = {key: answer_from(one, answers, bool(plan)) for key, one in paths.items()}
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise ChildProcessError(f"{line[:200]!r} is no answer: {error!r}") from None
        time.sleep(0.1)
        os.set_blocking(answers.fileno(), False)
        if surplus := (answers.read() or b"").strip():
            raise ChildProcessError(f"{surplus[:200]!r} follows the answer")
        return result


BEFORE_START = time.monotonic()
GREETING = read_greeting()
START_SECONDS = time.monotonic() - BEFORE_START


def run(path: str) -> Any:
    return in_each_layout(path, ask)
