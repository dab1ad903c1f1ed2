"""Calls MindSpore's primitive as the target mindspore does."""

from typing import Any

import mindspore
from given import ATTRIBUTES, OP, WANTS_INDICES, X

mindspore.set_device("CPU")


def run(_path: str) -> Any:
    if WANTS_INDICES:
        raise ValueError(f"{OP} has one output")
    # The primitive has no PAD mode, the only one in which these two count.
    arguments = {
        key: value for key, value in ATTRIBUTES.items() if key not in ("pad", "round_mode")
    }
    for key, sizes in arguments.items():
        if isinstance(sizes, list):
            has_ones = OP == "MaxPool" and len(sizes) == 4 and sizes[:2] == [1, 1]
            arguments[key] = tuple(sizes[2 * has_ones :])
    if "format" in arguments:
        arguments["data_format"] = arguments.pop("format")
    return [getattr(mindspore.ops, OP)(**arguments)(mindspore.Tensor(X)).asnumpy()]
