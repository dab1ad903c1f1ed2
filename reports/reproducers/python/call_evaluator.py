"""Calls ONNX's Python evaluator as the target onnx-reference does."""

from typing import Any

import numpy as np
from given import X
from one_node import model_bytes
from onnx.reference import ReferenceEvaluator


def run(path: str) -> Any:
    evaluator = ReferenceEvaluator(model_bytes(path, states_output_rank=False))
    with np.errstate(all="ignore"):
        return evaluator.run(None, {"x": X.copy()})
