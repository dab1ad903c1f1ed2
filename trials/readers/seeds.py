"""Writes the first inputs of the readers' fuzzer: seeds.py POOLCHECK FOLDER."""

import io
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import onnx.numpy_helper
import onnx.parser

ROOT = Path(__file__).resolve().parents[2]
NEXT_FILE = b"=NEXT FILE="

ONNX_MODELS = [
    """<ir_version: 8, opset_import: ["": 19]>
    g (float[1,2,4] x) => (float[2,2] z, int64[1,2,2] i) <int64[1] first = {0}> {
        size = Constant <value = int64[3] {1, 2, -1}> ()
        shaped = Reshape(x, size)
        y, i = MaxPool <kernel_shape = [2], strides = [2], auto_pad = "VALID"> (shaped)
        flat = Flatten <axis = 2> (y)
        wide = Unsqueeze(flat, first)
        z = Squeeze(wide, first)
    }""",
    """<ir_version: 8, opset_import: ["": 18, "local": 1]>
    g (float[N,3,H,8] x, bool c) => (float[] y)
      <int64[4] amounts = {1, 0, 1, 0}, int64[2] axes = {2, -1}, float zero = {0}> {
        padded = Pad <mode = "constant"> (x, amounts, zero, axes)
        y = If <then_branch = a () => (float[] p) { p = local.pool <size = [2, 2]> (padded) },
                else_branch = b () => (float[] q) { q = GlobalLpPool <p = 3> (x) }> (c)
    }
    <domain: "local", opset_import: ["": 18]>
    pool <size> (x) => (y) { y = AveragePool <kernel_shape: ints = @size, ceil_mode = 1> (x) }""",
    """<ir_version: 7, opset_import: ["": 13]>
    g (float[1,1,4,4] x) => (float[] y)
      <int64[1] four = {4}, int64[4] given = {1, 1, 2, 2}, int64[2] pairs = {-1, 2},
       int64[1] from = {-1}, int64[1] to = {-99}, int64[1] axis = {0}, int64[1] all = {-1}> {
        zeros = ConstantOfShape <value = int64[1] {0}> (four)
        joined = Concat <axis = 0> (given, zeros)
        paired = Reshape(joined, pairs)
        reversed = Slice(paired, from, to, axis, from)
        turned = Transpose <perm = [1, 0]> (reversed)
        flat = Reshape(turned, all)
        amounts = Cast <to = 7> (flat)
        padded = Pad(x, amounts)
        y = LpPool <kernel_shape = [3, 3]> (padded)
    }""",
]

WINDOW = 'kernel="2,2" strides="2,2" dilations="1,1" pads_begin="0,1" pads_end="1,0"'
# The attributes of a layer, and its constant inputs.
IR_LAYERS: dict[str, tuple[str, list[list[int]]]] = {
    "AdaptiveMaxPool": ('index_element_type="i32"', [[2, 3]]),
    "Add": ("", [[1]]),
    "AvgPool": (WINDOW + ' auto_pad="same_upper" rounding_type="ceil" exclude-pad="true"', []),
    "Concat": ('axis="1"', []),
    "Convert": ('destination_type="f16"', []),
    "Convolution": (WINDOW, []),
    "ConvolutionBackpropData": (WINDOW + ' output_padding="0,0"', []),
    "Gather": ('batch_dims="0"', [[0, 2], [1]]),
    "Interpolate": ('shape_calculation_mode="scales"', [[2, 3], [2, 3]]),
    "Pad": ('pad_mode="constant"', [[0, 0, 1, 1], [0, 0, 1, 1], [0]]),
    "ReduceMean": ('keep_dims="true"', [[2, 3]]),
    "Reshape": ('special_zero="true"', [[0, 2, -1, 4]]),
    "ShapeOf": ("", []),
    "Split": ('num_splits="1"', [[1]]),
    "Squeeze": ("", [[0]]),
    "Transpose": ("", [[0, 3, 1, 2]]),
    "Unsqueeze": ("", [[0]]),
    "VariadicSplit": ("", [[1], [-1]]),
}


def ir_net(kind: str, data: str, constants: list[list[int]], rest: str = "") -> tuple[str, bytes]:
    """The layers and edges of a net in which a layer of this kind feeds a pool, and its weights."""
    layers: list[str] = []
    edges: list[str] = []

    def add(kind: str, data: str, inputs: list[int], sizes: list[int], rest: str = "") -> int:
        number = len(layers)
        ports = "".join(f'<port id="{port}"/>' for port in range(len(inputs)))
        dims = "".join(f"<dim>{size}</dim>" for size in sizes)
        precision = "I64" if kind == "Const" else "FP32"
        layers.append(
            f'<layer id="{number}" type="{kind}" version="opset14"><data {data}/>'
            f'<input>{ports}</input><output><port id="9" precision="{precision}">{dims}</port>'
            f"</output>{rest}</layer>"
        )
        edges.extend(
            f'<edge from-layer="{source}" from-port="9" to-layer="{number}" to-port="{port}"/>'
            for port, source in enumerate(inputs)
        )
        return number

    weights = b""
    inputs = [add("Parameter", "", [], [1, 2, 8, 8])]
    for values in constants:
        place = f'offset="{len(weights)}" size="{8 * len(values)}"'
        inputs.append(add("Const", place, [], [len(values)]))
        weights += np.array(values, "<i8").tobytes()
    if kind.startswith("Con") and kind != "Convert":
        inputs.append(add("Const", "", [], [2, 2, 3, 3]))
    add("MaxPool", WINDOW, [add(kind, data, inputs, [-1] * 4, rest)], [-1] * 4)
    return f"<layers>{''.join(layers)}</layers><edges>{''.join(edges)}</edges>", weights


def models() -> Iterator[bytes]:
    values = np.arange(8, dtype=np.float32)
    tensors = [values.reshape(1, 2, 4), values[1::2].reshape(2, 2)]
    stored = [onnx.numpy_helper.from_array(tensor).SerializeToString() for tensor in tensors]
    for text in ONNX_MODELS:
        yield NEXT_FILE.join([onnx.parser.parse_model(text).SerializeToString(), *stored])
    loop = (
        '<port_map><input external_port_id="0" internal_layer_id="0" axis="1"/></port_map>'
        '<back_edges><edge from-layer="2" to-layer="1"/></back_edges>'
        f"<body>{ir_net('ReLU', '', [])[0]}</body>"
    )
    nets = [ir_net(kind, *arguments) for kind, arguments in IR_LAYERS.items()]
    for net, weights in [*nets, ir_net("TensorIterator", "", [], loop)]:
        yield f'<net version="11">{net}</net>'.encode() + NEXT_FILE + weights


def results(poolcheck: str) -> Iterator[bytes]:
    yield from (path.read_bytes() for path in (ROOT / "reports/tests/golden").glob("*.json"))
    refuser = """exec:sed -u 's/.*/{"invalid": "no"}/'"""
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model.onnx")
        model.write_bytes(onnx.parser.parse_model(ONNX_MODELS[2]).SerializeToString())
        shard = ["--opset=tract", "--op=GlobalMaxPool", "--cases=4", "--shard=0/2"]
        # A report writes this one's model, whose four sizes outgrow Protobuf's first list.
        images = Path(scratch, "images.json")
        images.write_text('{"supports": [{"spatial_rank": [2]}]}')
        image = ["--opset=onnx:22", "--op=GlobalMaxPool", "--cases=4", f"--capabilities={images}"]
        checks = [["check", "--target", refuser, *options] for options in (shard, image)]
        for number, arguments in enumerate([["scan", str(model)], *checks]):
            out = Path(scratch, str(number))
            subprocess.run([poolcheck, *arguments, "--out", out], capture_output=True, check=False)
            written = json.loads((out / "results.json").read_bytes())
            del written["reach"]  # Long, and never read.
            yield json.dumps(written, separators=(",", ":")).encode()


def npy_file(array: npt.NDArray[Any], version: int) -> bytes:
    file = io.BytesIO()
    np.lib.format.write_array(file, array, (version, 0))
    return file.getvalue()


def arrays() -> Iterator[bytes]:
    values = np.arange(6).reshape(1, 2, 3)
    dtypes = ["<f2", ">f4", "<f8", "|b1", "|i1", "|u1", ">i2", "<u2", "<i4", ">u4", ">i8", "<u8"]
    for number, dtype in enumerate(dtypes):
        order = values.T if number % 2 else values
        yield npy_file(order.astype(dtype), number % 3 + 1)
    yield npy_file(values.astype("<u2").view("V2"), 1)
    yield npy_file(np.zeros(()), 1)


def cases() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in (ROOT / "formats/tests/golden").glob("*.json*"))
    for path in [ROOT / "examples/cases.jsonl", *(ROOT / "examples/faults").glob("*.jsonl")]:
        lines = [line for line in path.read_bytes().splitlines() if len(line) < 600]
        yield from lines
        yield b"[" + b",\n".join(lines[:2]) + b"]"


def baselines() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in (ROOT / "suites/tests/golden").glob("baseline*"))
    for path in (ROOT / "suites/baselines").glob("*.json"):
        for entry in json.loads(path.read_bytes())["entries"]:
            yield json.dumps({"format": 1, "entries": [entry | {"reason": "r"}]}).encode()


def replies() -> Iterator[bytes]:
    """The first byte says what was asked."""
    tensor = b'{"dtype": "f16", "shape": [1, 5], "data": [1, -0, NaN, "-inf", 1e39]}'
    support = {
        "opsets": ["onnx:7-22"],
        "ops": ["MaxPool"],
        "dtypes": ["f32"],
        "indices": False,
        "attributes": {"ceil_mode": [0]},
        "without": ["overhang"],
        "kernel": {"min": 1, "max": 3},
        "stride": [1, 2],
    }
    declared = {"supports": [support], "layouts": ["planar"], "gate_cases": 9}
    greeting = {"poolcheck": 1, "version": "1", "transport": "binary", "wants": ["plan", "path"]}
    yield b"0" + json.dumps(greeting | {"capabilities": declared}).encode() + b"\n"
    yield b'1{"output": %s, "indices": {"shape": [1], "data": [0]}}\n' % tensor
    yield b'1{"paths": {"a": {"output": %s}, "b": {"unsupported": "no"}}}\r\n' % tensor
    yield b'0{"invalid": "no"}\n{"error": "no"}\n'
    yield b'3{"output": {"shape": [2], "dtype": "u8"}, "indices": {"shape": [1]}}\n0123456789'


def main() -> None:
    poolcheck, folder = sys.argv[1:]
    readers = {
        "cases": cases(),
        "replies": replies(),
        "baselines": baselines(),
        "results": results(poolcheck),
        "npy": arrays(),
        "models": models(),
    }
    for reader, seeds in readers.items():
        Path(folder, reader).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            Path(folder, reader, f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main()
