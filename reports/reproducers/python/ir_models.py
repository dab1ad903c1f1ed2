"""The case as OpenVINO IR."""

from given import MODELS


def model_bytes(path: str) -> bytes:
    return MODELS[path].encode(errors="surrogateescape")
