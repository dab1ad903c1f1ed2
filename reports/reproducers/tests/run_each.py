"""run_each.py MODULE... imports those, then runs each command of a JSON list in a fork."""

import importlib
import json
import os
import runpy
import sys
import tempfile

for module in sys.argv[1:]:
    importlib.import_module(module)

outcomes = []
for command in json.load(sys.stdin):
    with tempfile.TemporaryFile() as output:
        if (child := os.fork()) == 0:
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)
            sys.argv = command
            status = 2
            try:
                runpy.run_path(command[0], run_name="__main__")
            except SystemExit as end:
                status = end.code
            except BaseException:  # noqa: BLE001 (the fork must not go on with the loop)
                sys.excepthook(*sys.exc_info())
            sys.stdout.flush()
            os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        output.seek(0)
        outcomes.append((status, output.read().decode(errors="replace")))
print(json.dumps(outcomes))
