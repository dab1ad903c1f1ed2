"""The target mindspore: the AvgPool and MaxPool primitives on the CPU, in PyNative mode."""

from typing import Any

import mindspore
from numpy.typing import NDArray
from poolcheck import Case, Invalid

VERSION = mindspore.__version__

# The primitives have no PAD mode, and their CPU kernels no NHWC.
CAPABILITIES = {
    "supports": [
        {
            "opsets": ["mindspore"],
            "attributes": {"pad_mode": ["VALID", "SAME"], "format": ["NCHW"]},
        }
    ]
}

mindspore.set_device("CPU")


def pool(x: NDArray[Any], case: Case) -> NDArray[Any]:
    if case.indices:
        raise Invalid(f"{case.op} has one output")
    primitive = getattr(mindspore.ops, case.op)(**_arguments(case))
    output: NDArray[Any] = primitive(mindspore.Tensor(x)).asnumpy()
    return output


def _arguments(case: Case) -> dict[str, Any]:
    """The attributes as the primitive's Python constructor spells them."""
    arguments = {
        "data_format" if name == "format" else name: value
        for name, value in case.attributes.items()
        # It takes neither of these, and they count only in PAD mode.
        if name not in ("pad", "round_mode") and value is not None
    }
    for name in ("kernel_size", "strides"):
        if isinstance(sizes := arguments.get(name), list):
            # MaxPool's constructor takes two entries, and puts the two ones in front itself.
            is_stored_form = case.op == "MaxPool" and len(sizes) == 4 and sizes[:2] == [1, 1]
            arguments[name] = tuple(sizes[2:] if is_stored_form else sizes)
    return arguments
