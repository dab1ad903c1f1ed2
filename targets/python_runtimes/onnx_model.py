"""A case of the onnx opset as a model of one node."""

from collections.abc import Sequence
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import helper
from poolcheck import Case

INPUT = "x"


def make_model(x: NDArray[Any], case: Case, shape: Sequence[int | str]) -> onnx.ModelProto:
    """`shape` is what the model says of its input: sizes, or names for them."""
    element_type = helper.np_dtype_to_tensor_dtype(x.dtype)
    # Without shapes, which would tell the runtime a part of the answer.
    outputs = [helper.make_tensor_value_info("y", element_type, None)]
    if case.indices:
        outputs.append(helper.make_tensor_value_info("indices", onnx.TensorProto.INT64, None))
    node = helper.make_node(case.op, [INPUT], [output.name for output in outputs], name="pool")
    node.attribute.extend(
        _attribute(case, name, value)
        for name, value in case.attributes.items()
        if value is not None
    )
    graph = helper.make_graph(
        [node], "pool", [helper.make_tensor_value_info(INPUT, element_type, shape)], outputs
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", case.version)])


def _attribute(case: Case, name: str, value: Any) -> onnx.AttributeProto:
    """A case writes 2 and 2.0 alike, and ONNX does not."""
    if name == "p" and case.version == 1:
        value = float(value)
    elif isinstance(value, list):
        value = [_whole(item) for item in value]
    else:
        value = _whole(value)
    kind = onnx.AttributeProto.INTS if value == [] else None
    return helper.make_attribute(name, value, attr_type=kind)


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value
