"""Makes the call that the target libtorch makes."""

from typing import Any

import numpy as np
import torch
from given import ATTRIBUTES, OP, WANTS_INDICES, X


def run(path: str) -> Any:
    # Between torch and NumPy, bf16 has to go by way of f32.
    is_bf16 = X.dtype.name == "bfloat16"
    x = torch.tensor(X.astype(np.float32)).bfloat16() if is_bf16 else torch.tensor(X)
    if path.endswith("channels-last"):
        layout = torch.channels_last if x.ndim == 4 else torch.channels_last_3d
        x = x.contiguous(memory_format=layout)
    arguments = ATTRIBUTES | ({"return_indices": True} if WANTS_INDICES else {})
    result = getattr(torch.nn.functional, OP)(x, **arguments)
    return [
        y.float().numpy().astype(X.dtype) if y.dtype == torch.bfloat16 else y.numpy()
        for y in (result if isinstance(result, tuple) else [result])
    ]
