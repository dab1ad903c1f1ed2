"""Runs poolcheck, and what it exports, in a scratch folder. .ci/reproducers sets up the rest."""

import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PROGRAM = os.environ.get("POOLCHECK", str(ROOT / "build/bin/poolcheck"))
LIBRARIES = ROOT / ".env"

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "POOLCHECK_PYTHON": sys.executable}
os.environ.pop("RUST_BACKTRACE", None)


def case(opset, op, attributes, shape, data, dtype="f32", indices=False):
    tensor = {"dtype": dtype, "shape": shape, "data": list(data)}
    return {"opset": opset, "op": op, "attributes": attributes, "indices": indices, "input": tensor}


class Exports(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def require(self, is_there, what):
        if not is_there:
            is_needed = os.environ.get("POOLCHECK_REQUIRE_RUNTIMES")
            (self.fail if is_needed else self.skipTest)(f"needs {what}; see .ci/reproducers")

    def require_packages(self, *packages):
        for package in packages:
            self.require(importlib.util.find_spec(package), f"the Python package {package}")

    def call(self, *command, status=None, **options):
        done = subprocess.run(
            command,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=900,
            check=False,
            **options,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def case_file(self, cases):
        (self.folder / "cases.json").write_text(json.dumps(cases))
        return "cases.json"

    def findings_in(self, out):
        findings = json.loads((self.folder / out / "results.json").read_text())["findings"]
        return [one | {"folder": self.folder / out / "reproducers" / one["id"]} for one in findings]

    def findings(self, *arguments, out="out", **options):
        """Of a run that has to fail."""
        common = ["--no-baseline", "--jobs", "1", "--out", out]
        self.call(PROGRAM, *arguments, *common, status=1, **options)
        findings = self.findings_in(out)
        self.assertTrue(findings)
        return findings

    def findings_since_mended(self, target, cases):
        """What a run would have left if `target`, which gets `cases` right, had crashed on them."""
        file = self.case_file(cases)
        common = ["--target", target, "--no-baseline", "--jobs", "1", "--out", "mended"]
        self.call(PROGRAM, "replay", file, *common, status=0)
        results = json.loads((self.folder / "mended/results.json").read_text())
        self.assertEqual(results["summary"]["passed"], len(cases))
        sample = json.loads((ROOT / "reports/tests/golden/results.json").read_text())
        crash = next(one for one in sample["findings"] if one["kind"] == "crash")
        answers = self.call(PROGRAM, "eval", file, status=0).stdout.splitlines()
        results["rules"] = sample["rules"]
        results["findings"] = [
            crash | {"id": f"{n:04x}", "target": target, "case": one, "expected": json.loads(right)}
            for n, (one, right) in enumerate(zip(cases, answers, strict=True))
        ]
        (self.folder / "mended/results.json").write_text(json.dumps(results))
        self.call(PROGRAM, "report", "mended", "--out", "mended", status=0)
        return self.findings_in("mended")

    def run_each(self, imports, commands, python=sys.executable):
        """The status and the output of each script, for the price of one import of its runtime."""
        lines = json.dumps([[str(word) for word in command] for command in commands])
        done = self.call(python, HERE / "run_each.py", *imports, input=lines, status=0)
        return json.loads(done.stdout.splitlines()[-1])

    def run_scripts(self, imports, findings, *arguments, python=sys.executable):
        commands = [[one["folder"] / "reproduce.py", *arguments] for one in findings]
        return zip(findings, self.run_each(imports, commands, python), strict=True)

    def assert_scripts_fail_alike(self, imports, findings, python=sys.executable):
        for finding, (status, output) in self.run_scripts(imports, findings, python=python):
            with self.subTest(finding["message"], case=finding["case"]):
                self.assertNotIn(status, (0, 2), output)
                self.assertRegex(output, sign_of(finding))

    def assert_scripts_pass(self, imports, findings, *arguments, python=sys.executable):
        for finding, (status, output) in self.run_scripts(
            imports, findings, *arguments, python=python
        ):
            with self.subTest(case=finding["case"]):
                self.assertEqual(status, 0, output)
                self.assertIn("PASS", output)

    def compile(self, *arguments):
        self.require((LIBRARIES / "bin/g++").exists(), "the compiler in .env/")
        flags = ["-std=c++20", "-Wall", "-Wextra", "-Werror", f"-Wl,-rpath,{LIBRARIES}/lib"]
        self.call(LIBRARIES / "bin/g++", *flags, *arguments, status=0)

    def compile_tests(self, findings, *flags):
        """All in one file, which parses their headers once."""
        files = [one["folder"] / "reproduce_test.cpp" for one in findings]
        includes = [re.findall("^#include.*", file.read_text(), re.MULTILINE) for file in files]
        lines = list(dict.fromkeys(line for own in includes for line in own))
        lines += [f'namespace n{n} {{\n#include "{file}"\n}}' for n, file in enumerate(files)]
        (self.folder / "all.cpp").write_text("\n".join(lines))
        self.compile("all.cpp", *flags, "-lgtest_main", "-lgtest", "-o", "tests")

    def assert_tests(self, findings, *, pass_, **options):
        for finding in findings:
            with self.subTest(finding["message"], case=finding["case"]):
                done = self.call("./tests", f"--gtest_filter=*Finding{finding['id']}", **options)
                self.assertIn("[ RUN", done.stdout)
                self.assertEqual(done.returncode == 0, pass_, done.stdout + done.stderr)


def sign_of(finding):
    """A pattern for what a script prints if it meets the failure that poolcheck met."""
    if finding["kind"] in ("value", "index"):
        place = re.search(r"\[.*?\]", finding["message"]).group()
        return re.escape(place) + ".*<- wrong"
    if finding["kind"] == "shape" and "indices" not in finding["message"]:
        return r"actual \w+ " + re.escape(str(finding["actual"]["output"]["shape"]))
    return {
        "shape": "indices.*(actual|missing)",
        "type": "expected .*, actual",
        "refusal": r"actual: \w+\(",
        "accepted-invalid": "actual: an output",
        "crash": "Fatal Python error|no answer, and exit status",
        "timeout": "Timeout|no answer in time",
        "protocol": "ChildProcessError",
    }[finding["kind"]]
