"""What python_script.cpp writes at the top of a script. The modules beside this one follow it."""

from typing import Any

from numpy.typing import NDArray

Element = tuple[int, float, int | None, list[tuple[float, ...]]]

OP: str
ATTRIBUTES: dict[str, Any]
WANTS_INDICES: bool
X: NDArray[Any]
PATHS: list[str]

RIGHT_OUTPUTS: list[tuple[str, list[int], list[Element]]]
INDEX_TYPE: Any
REFUSAL_IS_RIGHT: bool
ANY_OUTPUT_IS_RIGHT: bool
MOST_SECONDS: float | None
MOST_MEBIBYTES: float | None

# For an ONNX model.
OPSET_VERSION: int
IR_VERSION: int

# For OpenVINO IR.
MODELS: dict[str, str]
WEIGHTS: bytes

# For a user's program or function.
TARGET: str
OPSET: str
DTYPE: str
LAYOUTS: list[tuple[str | None, tuple[int, int] | None, dict[str, Any] | None]]
