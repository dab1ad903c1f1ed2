"""Loads the user's function, and turns what it returns or raises into answers."""

from __future__ import annotations

import json
import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import numpy as np

from . import Case, Invalid, Unsupported
from ._transport import Array, Json, case_from, name_of, read_input, write

Function = Callable[[Array, Case], object]


class _Misuse(Exception):
    """The file or the function does not keep to docs/python.md."""


def _text_of(error: BaseException) -> str:
    """Names the exception unless it is one of ours, and where it was raised."""
    if isinstance(error, (Invalid, Unsupported)):
        text = str(error)
    else:
        text = f"{type(error).__name__}: {error}"
        for frame, line in list(traceback.walk_tb(error.__traceback__))[-1:]:
            if frame.f_code.co_filename != __file__:
                text += f" ({Path(frame.f_code.co_filename).name}:{line})"
    return text.encode(errors="replace").decode()


def _import(file: Path) -> types.ModuleType:
    """Runs the file as a module that can import its siblings."""
    sys.path.insert(0, str(file.resolve().parent))
    # A file called after a package, such as torch.py, must not take that package's place.
    module = types.ModuleType("poolcheck_target")
    module.__file__ = str(file.absolute())
    sys.modules[module.__name__] = module
    code = compile(file.read_bytes(), module.__file__, "exec", dont_inherit=True)
    exec(code, vars(module))  # noqa: S102 (running the user's file is the job)
    return module


def _load(file: str, name: str) -> tuple[Function, Json]:
    """The function, and the greeting that describes it."""
    module = _import(Path(file))
    function = getattr(module, name, None)
    if not callable(function):
        own = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", None) == module.__name__
        ]
        raise _Misuse(f"{file} has no function '{name}'; it defines: {', '.join(own) or 'none'}")
    capabilities = getattr(module, "CAPABILITIES", None)
    try:
        json.dumps(capabilities, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise _Misuse(f"CAPABILITIES is not JSON: {error}") from None
    return function, {
        "version": str(getattr(module, "VERSION", "")),
        "capabilities": capabilities,
        "transport": "binary",
        "wants": ["plan", "path"],
    }


class _Reply:
    """The message for what one call gave, and the arrays that follow it."""

    def __init__(self, result: object, case: Case) -> None:
        self.arrays: list[Array] = []
        self._case = case
        self._notes: list[str] = []
        results = result if isinstance(result, dict) and result else {"": result}
        paths = {}
        for path, one in results.items():
            self._notes = [str(path)] if path != "" else []
            answer = self._answer(one)
            paths[" ".join(self._notes)] = answer
        self.message: Json = paths[""] if list(paths) == [""] else {"paths": paths}

    def _answer(self, result: object) -> Json:
        if isinstance(result, (Unsupported, NotImplementedError)):
            return {"unsupported": _text_of(result)}
        if isinstance(result, Exception):
            return {"invalid": _text_of(result)}
        is_pair = isinstance(result, tuple) and len(result) == 2
        output, indices = result if isinstance(result, tuple) and is_pair else (result, None)
        answer = {"output": self._tensor(output)}
        if indices is not None and self._case.indices:
            answer["indices"] = self._tensor(indices)
        return answer

    def _tensor(self, value: object) -> Json:
        if not hasattr(value, "__array__"):
            raise _Misuse(
                f"the function returned {type(value).__name__}, where an array, "
                "an (output, indices) pair or a dict of those is expected"
            )
        array = np.asarray(value)
        if not array.dtype.isnative:
            array = array.astype(array.dtype.newbyteorder())
        if name_of(array) is None:
            if array.dtype.kind not in "biufc":
                raise _Misuse(f"the function returned an array of {array.dtype}")
            # poolcheck has no such type, so it gets another wrong one, and the path has the name.
            self._notes.append(f"(returned {array.dtype})")
            array = array.real.astype(np.float32 if self._case.dtype == "f64" else np.float64)
        self.arrays.append(array)
        return {"dtype": name_of(array), "shape": array.shape}


def _respond(function: Function, request: Json, cases: BinaryIO) -> tuple[Json, list[Array]]:
    case = case_from(request)
    try:
        result = function(read_input(request["input"], cases), case)
    except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
        result = error
    try:
        reply = _Reply(result, case)
    except _Misuse as error:
        return {"error": str(error)}, []
    except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
        return {"error": f"the function's result is no array: {_text_of(error)}"}, []
    return reply.message, reply.arrays


def serve(file: str, name: str, cases: BinaryIO, answers: BinaryIO) -> None:
    try:
        function, greeting = _load(file, name)
    except (_Misuse, Unsupported) as error:
        return write(answers, {"poolcheck": 1, "error": str(error)})
    except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
        return write(answers, {"poolcheck": 1, "error": f"importing it raised {_text_of(error)}"})
    write(answers, {"poolcheck": 1, **greeting})
    for line in cases:
        write(answers, *_respond(function, json.loads(line), cases))
