"""Calls tract as the target tract does."""

import tempfile
from typing import Any

import tract
from given import X
from one_node import model_bytes


def run(path: str) -> Any:
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        file.write(model_bytes(path, states_output_rank=False))
        file.flush()
        imported = tract.onnx().load(file.name)
    model = imported.into_model()
    if path == "bound":
        sizes = {f"size{i}": size for i, size in enumerate(X.shape) if i != 1}
        model.transform(tract.SetSymbols(sizes))
    return [y.to_numpy() for y in model.into_runnable().run([X])]
