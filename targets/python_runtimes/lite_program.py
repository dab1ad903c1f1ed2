"""MindSpore Lite's CPU kernels as an exec: target, for the PAD mode of the mindspore opset.

Lite's package runs only on Python 3.7, which the helper of python: targets does not support.
"""

from __future__ import annotations

import json
import sys
import tempfile
from typing import Any, Sequence  # noqa: UP035 (Python 3.7)

import flatbuffers
import mindspore_lite as lite
import numpy as np

# Values of the enumerations in Lite's model schema.
OPERATORS = {"AvgPool": 17, "MaxPool": 92}
PAD_MODES = {"PAD": 0, "SAME": 1, "VALID": 2}
ROUND_MODES = {"FLOOR": 0, "CEIL": 1}


class ModelWriter:
    """Writes the tables of a .ms file. A field is given by its position in the schema."""

    def __init__(self) -> None:
        self.builder = flatbuffers.Builder()

    def numbers(self, values: Sequence[int], dtype: str = "int32") -> tuple[str, int]:
        return "UOffsetTRelative", self.builder.CreateNumpyVector(np.array(values, dtype))

    def text(self, value: str) -> tuple[str, int]:
        return "UOffsetTRelative", self.builder.CreateString(value)

    def table(self, fields: dict[int, tuple[str, int]]) -> tuple[str, int]:
        self.builder.StartObject(max(fields) + 1)
        for position, (kind, value) in fields.items():
            getattr(self.builder, f"Prepend{kind}Slot")(position, value, 0)
        return "UOffsetTRelative", self.builder.EndObject()

    def tables(self, *tables: tuple[str, int]) -> tuple[str, int]:
        self.builder.StartVector(4, len(tables), 4)
        for _, offset in reversed(tables):
            self.builder.PrependUOffsetTRelative(offset)
        return "UOffsetTRelative", self.builder.EndVector()

    def tensor(self, name: str, shape: Sequence[int]) -> tuple[str, int]:
        element_type = ("Int32", lite.DataType.FLOAT32.value)
        layout = ("Int32", lite.Format.NHWC.value)
        return self.table({1: element_type, 2: self.numbers(shape), 3: layout, 9: self.text(name)})

    def primitive(self, op: str, attributes: dict[str, Any]) -> tuple[str, int]:
        pooling = {
            0: self.numbers(height_and_width(attributes.get("kernel_size", 1)), "int64"),
            1: self.numbers(height_and_width(attributes.get("strides", 1)), "int64"),
            2: self.numbers(attributes.get("pad", [0] * 4), "int64"),
            3: ("Int8", PAD_MODES[attributes.get("pad_mode", "VALID").upper()]),
            4: ("Int8", ROUND_MODES[attributes.get("round_mode", "FLOOR").upper()]),
            5: ("Int32", lite.Format.NHWC.value),
        }
        return self.table({0: ("Uint8", OPERATORS[op]), 1: self.table(pooling)})

    def model(self, op: str, attributes: dict[str, Any], shape: Sequence[int]) -> bytes:
        name, first, second = self.text("pool"), self.numbers([0]), self.numbers([1])
        node = self.table({0: name, 2: self.primitive(op, attributes), 3: first, 4: second})
        graph = self.table({0: name, 1: first, 2: second, 3: first, 4: self.numbers([0, 1])})
        tensors = self.tables(self.tensor("x", shape), self.tensor("y", []))
        _, root = self.table(
            {0: name, 3: first, 4: second, 6: self.tables(node), 7: tensors, 8: self.tables(graph)}
        )
        self.builder.Finish(root, b"MSL2")
        return bytes(self.builder.Output())


def height_and_width(sizes: int | list[int]) -> list[int]:
    if isinstance(sizes, int):
        return [sizes, sizes]
    return sizes[2:] if len(sizes) == 4 else sizes


def answer(case: dict[str, Any]) -> dict[str, Any]:
    attributes, tensor = case.get("attributes", {}), case["input"]
    layout = attributes.get("format", "NCHW").upper()
    if (case["opset"], layout, tensor["dtype"]) != ("mindspore", "NHWC", "f32"):
        return {"unsupported": "only NHWC f32 cases of the mindspore opset"}
    if attributes.get("pad_mode", "VALID").upper() == "VALID" and (
        any(attributes.get("pad", [])) or attributes.get("round_mode", "").upper() == "CEIL"
    ):
        return {"unsupported": "Lite's VALID is PAD by another name, not the primitives' VALID"}
    x = np.array([float(value) for value in tensor["data"]], "float32").reshape(tensor["shape"])
    context = lite.Context()
    context.target = ["cpu"]
    context.cpu.thread_num = 1
    model = lite.Model()
    try:
        with tempfile.NamedTemporaryFile(suffix=".ms") as file:
            file.write(ModelWriter().model(case["op"], attributes, x.shape))
            file.flush()
            model.build_from_file(file.name, lite.ModelType.MINDIR_LITE, context)
        inputs = model.get_inputs()
        inputs[0].set_data_from_numpy(x)
        y = model.predict(inputs)[0].get_data_to_numpy()
    except (KeyError, RuntimeError) as error:
        return {"invalid": repr(error)}
    data = [value if np.isfinite(value) else str(value) for value in y.ravel().tolist()]
    return {"output": {"shape": y.shape, "data": data}}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
