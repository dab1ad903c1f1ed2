"""The case as an ONNX model."""

import onnx
from given import ATTRIBUTES, IR_VERSION, OP, OPSET_VERSION, WANTS_INDICES, X
from onnx import helper


def model_bytes(path: str, states_output_rank: bool = True) -> bytes:
    is_dynamic = path.endswith(("dynamic", "symbolic", "bound"))
    shape = [f"size{i}" if is_dynamic and i != 1 else size for i, size in enumerate(X.shape)]
    types = {"y": helper.np_dtype_to_tensor_dtype(X.dtype)}
    if WANTS_INDICES or path.endswith("with-indices"):
        types["indices"] = onnx.TensorProto.INT64
    node = helper.make_node(OP, ["x"], list(types), name="pool")
    for name, value in ATTRIBUTES.items():
        kind = onnx.AttributeProto.INTS if value == [] else None
        node.attribute.append(helper.make_attribute(name, value, attr_type=kind))
    unknown = [None] * X.ndim if states_output_rank else None
    graph = helper.make_graph(
        [node],
        "case",
        [helper.make_tensor_value_info("x", types["y"], shape)],
        [helper.make_tensor_value_info(name, kind, unknown) for name, kind in types.items()],
    )
    opsets = [helper.make_opsetid("", OPSET_VERSION)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
    return bytes(model.SerializeToString())
