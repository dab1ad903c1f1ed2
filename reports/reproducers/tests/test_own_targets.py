"""The reproducers of a user's program, function and plug-in."""

import os
import shlex
import sys

from harness import LIBRARIES, PROGRAM, ROOT, Exports, case

RIGHT_PROGRAM = shlex.join([PROGRAM, "eval"])
EXAMPLE = ROOT / "examples/python/pool.py"
AVERAGE = case("onnx:19", "AveragePool", {"kernel_shape": [2]}, [1, 2, 3], [1, 2, 4, 8, 16, 32])
INVALID = case("onnx:19", "MaxPool", {"kernel_shape": [0]}, [1, 1, 1], [1])

# The example, in both layouts and on two code paths, one of which is wrong in one layout.
FUNCTION = f"""
import dataclasses, runpy
import numpy as np
right = runpy.run_path({str(EXAMPLE)!r})["pool"]
CAPABILITIES = {{"layouts": ["planar", "channels-last"]}}

def mended(x, case):
    if case.layout == "planar" or not case.plan:
        return right(x, case)
    n, *sizes, c = case.plan.output_shape
    plan = dataclasses.replace(case.plan, output_shape=(n, c, *sizes))
    return np.moveaxis(right(np.moveaxis(x, -1, 1), dataclasses.replace(case, plan=plan)), 1, -1)

def pool(x, case):
    y = mended(x, case)
    return {{"plain": y, "fast": y if case.layout == "planar" else y[..., ::-1]}}
"""


class OwnTargets(Exports):
    def test_a_program_that_breaks_down_or_misanswers(self):
        self.require_packages("numpy")
        file = self.case_file([AVERAGE])
        for kind, reply in {
            "value": f'echo "$case" | {RIGHT_PROGRAM} | sed s/1.5/nan/',
            "shape": """echo '{"output": {"shape": [], "data": [1]}}'""",
            "type": f'echo "$case" | {RIGHT_PROGRAM} | sed s/f32/f64/',
            "refusal": """echo '{"invalid": "no"}'""",
            "protocol": "echo hello",
            "crash": "exit 3",
            "timeout": "sleep 60",
        }.items():
            with self.subTest(kind):
                target = (
                    f"exec:while read -r case; do case $case in *16*32*) {reply};; "
                    f'*) echo "$case" | {RIGHT_PROGRAM};; esac; done'
                )
                timeout = "1" if kind == "timeout" else "60"
                found = self.findings("replay", file, "--target", target, "--timeout", timeout)
                self.assertEqual([one["kind"] for one in found], [kind])
                self.assert_scripts_fail_alike(["numpy"], found)
                self.assert_scripts_pass(["numpy"], found, RIGHT_PROGRAM)

    def test_an_invalid_case_under_strict(self):
        self.require_packages("numpy")
        target = (
            """exec:while read -r case; do echo '{"output": {"shape": [], "data": [1]}}'; done"""
        )
        found = self.findings("replay", self.case_file([INVALID]), "--target", target, "--strict")
        self.assert_scripts_fail_alike(["numpy"], found)
        self.assert_scripts_pass(["numpy"], found, RIGHT_PROGRAM)
        self.call(sys.executable, found[0]["folder"] / "reproduce.py", "./absent", status=2)
        self.call(sys.executable, "-S", found[0]["folder"] / "reproduce.py", status=2)

    def test_a_function_and_the_same_as_a_program_with_every_extra(self):
        self.require_packages("numpy")
        (self.folder / "mine.py").write_text(FUNCTION)
        serve = shlex.join([sys.executable, "-B", str(ROOT / "targets/python/serve.py"), "mine.py"])
        for target, mended in {
            "python:mine.py:pool": "mine.py:mended",
            f"exec:{serve} pool": f"{serve} mended",
        }.items():
            found = self.findings("replay", self.case_file([AVERAGE]), "--target", target)
            self.assertEqual(found[0]["paths"], ["fast channels-last"])
            self.assert_scripts_fail_alike(["numpy"], found)
            self.assert_scripts_pass(["numpy"], found, mended)

    def plugin(self, source):
        flags = ["-shared", "-fPIC", "-I", ROOT / "targets/plugin/include", "-lm"]
        library = self.folder / f"{source.rpartition('/')[2]}.so"
        self.require((LIBRARIES / "bin/gcc").exists(), "the compiler in .env/")
        self.call(LIBRARIES / "bin/gcc", ROOT / source, *flags, "-o", library, status=0)
        return library

    def test_a_plugin(self):
        slips = self.plugin("targets/plugin/tests/slips.c")
        file = self.case_file(
            [case("onnx:22", "MaxPool", {"kernel_shape": [2]}, [1, 1, 2], [1, 2])]
        )
        wrong = {}
        for slip in ["reads-past-input", "writes-before-output", "starts-from-output"]:
            options = {"out": slip, "env": os.environ | {"SLIP": slip}}
            wrong[slip] = self.findings("replay", file, "--target", f"plugin:{slips}", **options)[0]
        self.compile_tests(wrong.values(), "-I", ROOT / "targets/plugin/include", slips)
        for slip, finding in wrong.items():
            self.assert_tests([finding], pass_=False, env=os.environ | {"SLIP": slip})
        self.assert_tests(wrong.values(), pass_=True)

    def test_right_plugins_of_plans_in_both_layouts_and_of_cases(self):
        attributes = {"kernel_shape": [1, 2], "pads": [0, 1, 0, 0]}
        nhwc = {"kernel_size": [1, 2], "format": "NHWC"}
        for source, cases in {
            "targets/plugin/tests/any_plan.c": [
                case("onnx:22", "MaxPool", attributes, [2, 3, 2, 2], range(24), "i8", True),
                case("torch", "avg_pool1d", {"kernel_size": 2}, [2, 5], range(10), "f64"),
                case("mindspore", "MaxPool", nhwc, [1, 2, 3, 2], range(12), "f64"),
            ],
            "examples/plugin/case_example.c": [
                case("onnx:22", "GlobalLpPool", {"p": 3}, [1, 2, 2], [1, 2, 3, 4]),
                case("onnx:22", "GlobalLpPool", {"p": -1}, [1, 2, 2], [1, 2, 3, 4]),
            ],
        }.items():
            plugin = self.plugin(source)
            right = self.findings_since_mended(f"plugin:{plugin}", cases)
            self.compile_tests(right, "-I", ROOT / "targets/plugin/include", plugin)
            self.assert_tests(right, pass_=True)

    def test_a_test_with_the_users_own_call(self):
        maximum = case("onnx:22", "GlobalMaxPool", {}, [1, 1, 2], [-1, -2])
        (finding,) = self.findings_since_mended("reference", [maximum])
        source = finding["folder"] / "reproduce_test.cpp"
        blank = 'ADD_FAILURE() << "replace this line with a call of the kernel";'
        call = """if (const char* start = getenv("START"))
          return {{1, 1, 1}, {std::max({strtof(start, nullptr), x[0], x[1]})}, {}};\n"""
        source.write_text(source.read_text().replace(blank, call + blank))
        self.compile(source, "-lgtest_main", "-lgtest", "-o", "tests")
        self.assertIn("replace this line", self.call("./tests", status=1).stdout)
        self.assertIn(
            "expected -1, actual 0", self.call("./tests", env={"START": "0"}, status=1).stdout
        )
        self.call("./tests", env={"START": "-inf"}, status=0)
