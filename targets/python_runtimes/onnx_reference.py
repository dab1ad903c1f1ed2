"""The target onnx-reference: the Python evaluator in the onnx package."""

import warnings
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx.reference import ReferenceEvaluator
from onnx_model import INPUT, make_model
from poolcheck import Case, Invalid

VERSION = onnx.__version__

_OPSETS = [f"onnx:1-{onnx.defs.onnx_opset_version()}"]
CAPABILITIES = {
    "supports": [
        {
            "opsets": _OPSETS,
            "ops": ["AveragePool", "LpPool", "GlobalMaxPool", "GlobalAveragePool", "GlobalLpPool"],
        },
        # It says "Not implemented yet" of a strided MaxPool over more axes.
        {"opsets": _OPSETS, "ops": ["MaxPool"], "spatial_rank": {"max": 3}},
        {"opsets": _OPSETS, "ops": ["MaxPool"], "stride": 1, "dilation": 1},
    ]
}

# NumPy warns of overflow and of NaN, which cases hold on purpose.
warnings.simplefilter("ignore", RuntimeWarning)


def pool(x: NDArray[Any], case: Case) -> NDArray[Any] | tuple[NDArray[Any], ...]:
    try:
        outputs = ReferenceEvaluator(make_model(x, case, x.shape)).run(None, {INPUT: x})
    except TypeError as error:
        # The evaluator wraps these in one that lists only the types of the arguments.
        raise Invalid(repr(error.__cause__ or error)) from error
    assert isinstance(outputs, list)  # A dict only if intermediate results are asked for.
    return tuple(outputs) if case.indices else outputs[0]
