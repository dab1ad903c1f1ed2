"""MindSpore, which is large, and the C++ of OpenVINO and libtorch, which is slow to compile."""

import importlib.util
import os
from pathlib import Path

from harness import LIBRARIES, case
from test_runtimes import IR_CASES, ONNX_CASES, TORCH_CASES, Runtime


class Slow(Runtime):
    def test_mindspore(self):
        python = os.environ.get("POOLCHECK_MINDSPORE_PYTHON")
        self.require(python, "an interpreter with mindspore in POOLCHECK_MINDSPORE_PYTHON")
        target = f"mindspore:{python}"
        attributes = {"kernel_size": [1, 1, 2, 2], "strides": [1, 1], "pad_mode": "SAME"}
        cases = [case("mindspore", "MaxPool", attributes, [1, 1, 2, 2], [4, 1, 2, 3])]
        right = self.findings_since_mended(target, cases)
        self.assert_scripts_fail_alike(["mindspore"], self.documented_faults(target), python)
        self.assert_scripts_pass(["mindspore"], right, python=python)

    def test_openvino_in_cpp(self):
        self.require_packages("openvino")
        wheel = Path(importlib.util.find_spec("openvino").origin).parent
        wrong = self.documented_faults("openvino")
        right = self.findings_since_mended("openvino", ONNX_CASES[:3] + IR_CASES)
        library = next((wheel / "libs").glob("libopenvino.so.*"))
        flags = ["-isystem", wheel / "include", library, f"-Wl,-rpath,{library.parent}"]
        self.compile_tests(wrong + right, *flags)
        self.assert_tests(wrong, pass_=False)
        self.assert_tests(right, pass_=True)

    def test_libtorch_in_cpp(self):
        wrong = [one for one in self.torch_faults() if "invalid" not in one["expected"]]
        right = self.findings_since_mended("libtorch", TORCH_CASES)
        frontend = LIBRARIES / "include/torch/csrc/api/include"
        self.compile_tests(wrong + right, "-isystem", frontend, "-ltorch_cpu", "-lc10")
        self.assert_tests(wrong, pass_=False)
        self.assert_tests(right, pass_=True)
