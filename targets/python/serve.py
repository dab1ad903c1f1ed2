"""Serves a function to poolcheck: serve.py FILE FUNCTION."""

import faulthandler
import json
import os
import sys


def main() -> None:
    # Before anything is imported, so that no print, in Python or in C, reaches the protocol.
    cases = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()

    # PYTHONSAFEPATH would leave this folder out.
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    try:
        import numpy  # noqa: F401
    except ImportError as error:
        why = (
            f"{sys.executable} cannot import numpy ({error}); install it, "
            "or name another interpreter in POOLCHECK_PYTHON"
        )
        answers.write(json.dumps({"poolcheck": 1, "error": why}).encode() + b"\n")
        answers.flush()
        return
    from poolcheck._serve import serve

    _, file, function = sys.argv
    del sys.argv[0], sys.argv[1:]
    serve(file, function, cases, answers)


if __name__ == "__main__":
    main()
