"""Presses Tab in real shells. $POOLCHECK is the program.

A shell that is not on PATH is skipped, unless POOLCHECK_REQUIRE_SHELLS is set.
"""

import os
import pty
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["POOLCHECK"]).resolve()

# What is typed, with a tab for Tab, and the arguments that the program then gets.
TYPED = {
    "che\t": ["check"],
    "check --stri\t": ["check", "--strict"],
    "check --dtype=bf\t--la\t": ["check", "--dtype=bf16", "--large"],
    "check --opset openvino:14\t--op GlobalM\t": [
        *["check", "--opset", "openvino:14"],
        *["--op", "GlobalMaxPool"],
    ],
    "check --target plu\tlibm\t": ["check", "--target", "plugin:libmine.so"],
    "check --target 'exec:a b' --narr\t": ["check", "--target", "exec:a b", "--narrow-sums"],
    "check --target 'libt\t": ["check", "--target", "libtorch"],
    "check --out=res\tx": ["check", "--out=results/x"],
    "replay my\t": ["replay", "my cases.json"],
    "list sit\t": ["list", "situations"],
}

SET_UP = {
    "bash": (["--norc", "--noprofile", "-i"], "source <(poolcheck completion bash)"),
    "zsh": (
        ["-f", "-i"],
        "autoload -U compinit; compinit -u -D; source <(poolcheck completion zsh)",
    ),
    "fish": (["--no-config", "-i"], "poolcheck completion fish | source"),
}

# It answers for the program, and records any other call.
RECORDER = """#!/bin/sh
case $1 in __complete | completion) exec "$POOLCHECK" "$@" ;; esac
printf '%s\\n' "$@" >"$HOME/call"
echo "recorded $((6 * 7))"
"""


class Shells(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name)
        for folder in ["bin", "results"]:
            (self.home / folder).mkdir()
        for file in ["libmine.so", "my cases.json", "results.json"]:
            (self.home / file).touch()
        (self.home / "bin/poolcheck").write_text(RECORDER)
        (self.home / "bin/poolcheck").chmod(0o755)

    def start(self, shell):
        path = shutil.which(shell)
        if path is None and not os.environ.get("POOLCHECK_REQUIRE_SHELLS"):
            self.skipTest(f"{shell} is not on PATH")
        self.assertIsNotNone(path, f"{shell} is not on PATH")
        self.terminal, other_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        process = subprocess.Popen(
            ["setsid", "--ctty", path, *SET_UP[shell][0]],
            stdin=other_end,
            stdout=other_end,
            stderr=other_end,
            cwd=self.home,
            env={
                "HOME": str(self.home),
                "PATH": f"{self.home}/bin:/usr/bin:/bin",
                "POOLCHECK": str(PROGRAM),
                "TERM": "dumb",
                "PS1": "> ",
            },
        )
        os.close(other_end)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

    def call_after(self, keys):
        os.write(self.terminal, keys.encode() + b"\n")
        seen = b""
        while b"recorded 42" not in seen:
            is_ready = select.select([self.terminal], [], [], 60)[0]
            self.assertTrue(is_ready, f"no call after {keys!r}: {seen!r}")
            seen += os.read(self.terminal, 4096)
        return (self.home / "call").read_text().splitlines()

    def check(self, shell, set_up=None):
        self.start(shell)
        self.call_after((set_up or SET_UP[shell][1]) + "; poolcheck ready")
        for keys, arguments in TYPED.items():
            with self.subTest(keys):
                self.assertEqual(self.call_after("poolcheck " + keys), arguments)

    def test_bash(self):
        self.check("bash")

    def test_zsh(self):
        self.check("zsh")

    def test_zsh_from_fpath(self):
        save = "poolcheck completion zsh >bin/_poolcheck; fpath=(~/bin $fpath)"
        self.check("zsh", save + "; autoload -U compinit; compinit -u -D")

    def test_fish(self):
        self.check("fish")
