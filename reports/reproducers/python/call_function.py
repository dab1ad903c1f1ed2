"""Puts the case to a python: target. The poolcheck package comes before this in the script."""

import sys
import types
from pathlib import Path
from typing import Any

import numpy as np
from each_layout import give_up, in_each_layout, target
from given import ATTRIBUTES, DTYPE, OP, OPSET, WANTS_INDICES
from numpy.typing import NDArray
from poolcheck import Axis, Case, Divisor, IndexNumbering, Plan, Unsupported


def load_function() -> Any:
    # The classes above are all that the function's file can import from poolcheck.
    sys.modules["poolcheck"] = sys.modules[__name__]
    file, _, name = target().rpartition(":")
    sys.path.insert(0, str(Path(file).resolve().parent))
    module = sys.modules["under_test"] = types.ModuleType("under_test")
    module.__file__ = str(Path(file).absolute())
    try:
        code = compile(Path(file).read_bytes(), module.__file__, "exec", dont_inherit=True)
        exec(code, vars(module))  # noqa: S102 (running the user's file is the job)
        return getattr(module, name)
    except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
        give_up(repr(error))


def as_plan(plan: Any) -> Plan:
    steps = plan["indices"]
    nested = {
        "axes": tuple(Axis(**axis) for axis in plan["axes"]),
        "output_shape": tuple(plan["output_shape"]),
        "divisor": Divisor(**plan["divisor"]),
        "indices": steps and IndexNumbering(**steps | {"axis_steps": tuple(steps["axis_steps"])}),
    }
    return Plan(**plan | nested)


def as_answer(result: Any) -> Any:
    if isinstance(result, Exception):
        return NotImplementedError(result) if isinstance(result, Unsupported) else result
    parts = result if isinstance(result, tuple) and len(result) == 2 else (result, None)
    wanted = parts if WANTS_INDICES and parts[1] is not None else parts[:1]
    if not all(hasattr(part, "__array__") for part in wanted):
        return ChildProcessError(f"the function returned {type(result).__name__}, not an array")
    arrays = map(np.asarray, wanted)
    return [y if y.dtype.isnative else y.astype(y.dtype.newbyteorder()) for y in arrays]


def ask(x: NDArray[Any], layout: Any, plan: Any) -> dict[str, Any]:
    family, _, version = OPSET.partition(":")
    layout = layout or (plan["layout"] if plan else "planar")
    plan = plan and as_plan(plan)
    case = Case(family, int(version or 0), OP, dict(ATTRIBUTES), WANTS_INDICES, DTYPE, layout, plan)
    try:
        result = FUNCTION(x, case)
    except Exception as error:  # noqa: BLE001 (any exception is a refusal)
        result = error
    results = result if isinstance(result, dict) and result else {"": result}
    return {str(name): as_answer(one) for name, one in results.items()}


FUNCTION = load_function()


def run(path: str) -> Any:
    return in_each_layout(path, ask)
