"""Exports torchvision's models, and holds `poolcheck scan` to what ONNX and OpenVINO say of them.

python .ci/models.py PROGRAM FOLDER
"""

import json
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any, NamedTuple

# Importing openvino also starts its converter's telemetry, unless the converter is absent.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import onnx
import openvino  # type: ignore[import-not-found]
import torch
import torchvision  # type: ignore[import-not-found]

# For each model: the size of its images, and its arguments.
MODELS: dict[str, tuple[int, dict[str, bool]]] = {
    "googlenet": (224, {"aux_logits": False, "init_weights": False}),
    "squeezenet1_0": (224, {}),
    "inception_v3": (299, {"aux_logits": False, "init_weights": False}),
    "densenet121": (224, {}),
}
ONNX_POOLS = {"MaxPool", "AveragePool", "GlobalAveragePool"}
IR_POOLS = {"MaxPool", "AvgPool", "AdaptiveMaxPool", "AdaptiveAvgPool"}

Sizes = list[int | None]


class Pool(NamedTuple):
    op: str
    version: int
    input: Sizes
    output: Sizes
    attributes: dict[str, Any]


def export(name: str, path: Path) -> None:
    """With random weights, and with open sizes, so that one export serves every check."""
    size, arguments = MODELS[name]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            torchvision.models.get_model(name, weights=None, **arguments).eval(),
            (torch.zeros(1, 3, size, size),),
            path,
            input_names=["image"],
            dynamic_axes={"image": {0: "batch", 2: "height", 3: "width"}},
            opset_version=17,
            dynamo=False,
        )


def fix_sizes(model: Any, shape: list[int]) -> None:
    for dim, size in zip(model.graph.input[0].type.tensor_type.shape.dim, shape, strict=True):
        dim.dim_value = size


def onnx_pools(model: Any) -> dict[str, Pool]:
    graph = onnx.shape_inference.infer_shapes(model, data_prop=True).graph
    sizes = {
        value.name: [dim.dim_value or None for dim in value.type.tensor_type.shape.dim]
        for value in [*graph.input, *graph.value_info, *graph.output]
    }
    return {
        node.name: Pool(
            node.op_type,
            onnx.defs.get_schema(node.op_type, model.opset_import[0].version).since_version,
            sizes[node.input[0]],
            sizes[node.output[0]],
            {item.name: onnx.helper.get_attribute_value(item) for item in node.attribute},
        )
        for node in graph.node
        if node.op_type in ONNX_POOLS
    }


def ir_pools(model: Any) -> dict[str, Pool]:
    def sizes(shape: Any) -> Sizes:
        return [dim.get_length() if dim.is_static else None for dim in shape]

    return {
        node.get_friendly_name(): Pool(
            node.get_type_name(),
            int(node.get_type_info().version_id.removeprefix("opset")),
            sizes(node.get_input_partial_shape(0)),
            sizes(node.get_output_partial_shape(0)),
            node.get_attributes(),
        )
        for node in model.get_ordered_ops()
        if node.get_type_name() in IR_POOLS
    }


def scan(program: str, path: Path, *options: str) -> Any:
    out = path.parent / "out"
    command = [program, "scan", str(path), "--out", str(out), *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{command} exits {done.returncode}: {done.stderr}")
    return json.loads((out / "results.json").read_text())


def expect_pools(program: str, path: Path, wanted: dict[str, Pool], *options: str) -> None:
    def sizes(shape: list[int | str | None]) -> Sizes:
        return [size if isinstance(size, int) else None for size in shape]

    layers = scan(program, path, *options)["layers"]
    found = {
        layer["name"]: Pool(
            layer["op"],
            int(layer["version"].split("-")[1]),
            sizes(layer["input_shape"]),
            sizes(layer["output_shape"]),
            layer["attributes"],
        )
        for layer in layers
    }
    title = " ".join([path.name, *options])
    if not wanted or len(layers) != len(wanted):
        sys.exit(f"{title}: scan lists {len(layers)} pools of {len(wanted)}")
    for name, pool in wanted.items():
        if found.get(name) != pool:
            sys.exit(f"{title}: {name} is {pool}, but scan says {found.get(name)}")
    print(f"{title}: {len(layers)} pools agree")


def check(program: str, folder: Path, name: str) -> None:
    shape = [1, 3, MODELS[name][0], MODELS[name][0]]
    other_shape = [2, 3, 301, 258]
    as_option = "--input-shape=image=" + ",".join(map(str, other_shape))
    open_onnx, fixed_onnx = folder / f"{name}-open.onnx", folder / f"{name}.onnx"
    export(name, open_onnx)
    model = onnx.load(open_onnx)
    expect_pools(program, open_onnx, onnx_pools(model))
    fix_sizes(model, other_shape)
    expect_pools(program, open_onnx, onnx_pools(model), as_option)
    fix_sizes(model, shape)
    onnx.save(model, fixed_onnx)
    expect_pools(program, fixed_onnx, onnx_pools(model))

    core = openvino.Core()
    for source in (fixed_onnx, open_onnx):
        xml = source.with_suffix(".xml")
        openvino.save_model(core.read_model(source), xml)
        ir = core.read_model(xml)
        expect_pools(program, xml, ir_pools(ir))
    ir.reshape(other_shape)
    expect_pools(program, xml, ir_pools(ir), as_option)

    # These models run alike everywhere at their own size, so any alarm is a false one.
    for path in (fixed_onnx, fixed_onnx.with_suffix(".xml")):
        results = scan(program, path, "--target", "optimized")
        if results["verdict"] != "passed" or results["summary"]["passed"] == 0:
            sys.exit(f"{path.name} does not pass: {results['layers']} {results['findings']}")


def check_pad(program: str, folder: Path) -> None:
    """torch exports the amounts of a pad as a chain of nodes, which scan has to see through."""
    layers = [torch.nn.ConstantPad2d((1, 2, 3, 4), -1.5), torch.nn.MaxPool2d(2)]
    path = folder / "pad.onnx"
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            torch.nn.Sequential(*layers), (torch.zeros(1, 1, 5, 5),), path, dynamo=False
        )
    [layer] = scan(program, path)["layers"]
    found = [layer["input_shape"], *(layer["pad"][key] for key in ("begins", "ends", "value"))]
    if found != [[1, 1, 12, 8], [0, 0, 3, 1], [0, 0, 4, 2], -1.5]:
        sys.exit(f"{path.name}: scan says {layer}")


if __name__ == "__main__":
    check_pad(sys.argv[1], Path(sys.argv[2]))
    for model_name in MODELS:
        check(sys.argv[1], Path(sys.argv[2]), model_name)
