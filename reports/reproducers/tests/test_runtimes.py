"""The exported scripts, models and tests against the real runtimes."""

import json
import os
import sys

from harness import HERE, PROGRAM, ROOT, Exports, case

FAULTS = ROOT / "examples/faults"
IS_THOROUGH = bool(os.environ.get("POOLCHECK_ALL_FAULTS"))
WINDOW = {"kernel_shape": [2]}
IR_WINDOW = {"kernel": [2], "strides": [1], "pads_begin": [0], "pads_end": [0]}

# Cases that the runtimes get right. They round, tie, and are long in both ways.
ONNX_CASES = [
    case("onnx:19", "AveragePool", {"kernel_shape": [3]}, [1, 1, 4], [0.1, 0.7, 1e-3, 5]),
    case("onnx:12", "MaxPool", WINDOW, [1, 1, 4], [2, 2, -0.0, 0], indices=True),
    case("onnx:12", "MaxPool", WINDOW, [1, 2, 2], [0.1, 3, -7, -0.3], dtype="f16"),
    case("onnx:12", "MaxPool", WINDOW, [1, 1, 600], [0] * 599 + [3]),
    case("onnx:12", "MaxPool", WINDOW, [1, 1, 5000], range(1, 5001)),
]
IR_CASES = [
    case("openvino:1", "MaxPool", IR_WINDOW, [1, 1, 3], [-128, 5, 127], dtype="i8"),
    case("openvino:8", "AdaptiveAvgPool", {"output_shape": [1]}, [1, 1, 2], [1, 2]),
    case("openvino:1", "MaxPool", IR_WINDOW, [1, 1, 3], [0.1, -3, 7], dtype="bf16"),
]
TORCH_CASES = [
    case("torch", "avg_pool2d", {"kernel_size": 2, "ceil_mode": 1}, [1, 2, 1, 3], range(6), "bf16"),
    case("torch", "max_pool3d", {"kernel_size": 1}, [1, 2, 1, 1, 2], range(4), indices=True),
    case("torch", "lp_pool1d", {"kernel_size": 2, "norm_type": 3}, [1, 2], [0.3, 2], "f64"),
    case("torch", "adaptive_max_pool2d", {"output_size": [None, 1]}, [1, 2, 2], range(4)),
]


class Runtime(Exports):
    def documented_faults(self, target):
        lines = (FAULTS / f"{target.split(':')[0]}.jsonl").read_text().splitlines()
        cases = [json.loads(line) for line in (lines if IS_THOROUGH else lines[::4])]
        return self.findings("replay", self.case_file(cases), "--target", target)

    def torch_faults(self):
        selection = ["--opset", "torch", "--cases", "4000"]
        return self.findings("check", "--target", "libtorch", *selection)


class Scripts(Runtime):
    def assert_models(self, runtime, findings, *, pass_):
        commands = [[HERE / "run_model.py", runtime, one["folder"]] for one in findings]
        outcomes = self.run_each([runtime, "onnx"], commands)
        for finding, (status, output) in zip(findings, outcomes, strict=True):
            with self.subTest(finding["message"], case=finding["case"]):
                self.assertNotEqual(status, 2, output)
                self.assertEqual(status == 0, pass_, output)

    def test_onnxruntime(self):
        self.require_packages("onnxruntime", "onnx")
        wrong = self.documented_faults("onnxruntime")
        right = self.findings_since_mended("onnxruntime", ONNX_CASES)
        self.assert_scripts_fail_alike(["onnxruntime", "onnx"], wrong)
        self.assert_scripts_pass(["onnxruntime", "onnx"], right)
        self.assert_models("onnxruntime", wrong, pass_=False)
        self.assert_models("onnxruntime", right[2:], pass_=True)
        self.call(PROGRAM, "replay", "out/reproducers", "--target", "reference", status=0)
        self.call(sys.executable, right[0]["folder"] / "reproduce.py", status=0)

        headers = ROOT / ".env-runtimes/include/onnxruntime/core/session"
        library = (ROOT / ".env-runtimes/lib/libonnxruntime.so").resolve()
        self.compile_tests(
            wrong + right, "-isystem", headers, library, f"-Wl,-rpath,{library.parent}"
        )
        self.assert_tests(wrong, pass_=False)
        self.assert_tests(right, pass_=True)

    def test_openvino(self):
        self.require_packages("openvino", "onnx")
        wrong = self.documented_faults("openvino")
        right = self.findings_since_mended("openvino", ONNX_CASES[:3] + IR_CASES)
        self.assert_scripts_fail_alike(["openvino", "onnx"], wrong)
        self.assert_scripts_pass(["openvino", "onnx"], right)
        in_numpy = [one for one in wrong if one["case"]["input"]["dtype"] != "bf16"]
        self.assert_models("openvino", in_numpy, pass_=False)
        self.assert_models("openvino", right[2:5], pass_=True)

    def test_a_known_fault_fails_the_scan_of_a_model_that_it_breaks(self):
        self.require_packages("onnxruntime", "onnx")
        attributes = {"kernel_shape": [2], "dilations": [2], "auto_pad": "SAME_UPPER"}
        file = self.case_file([case("onnx:19", "MaxPool", attributes, [1, 1, 4], range(4))])
        self.call(PROGRAM, "replay", file, "--target", "onnxruntime", "--out", "known", status=0)
        (model,) = self.findings_in("known")[0]["folder"].glob("onnx/**/model.onnx")
        self.call(PROGRAM, "scan", model, "--target", "onnxruntime", "--out", "out", status=1)
        (finding,) = self.findings_in("out")
        self.assertEqual((finding["cause"], finding["accepted"]), ("same-ignores-dilation", False))
        self.call(finding["folder"] / "replay.sh", status=1)

    def test_torch(self):
        self.require_packages("torch", "ml_dtypes")
        wrong = self.torch_faults()
        self.assertIn(["native channels-last"], [one["paths"] for one in wrong])
        in_python = [one for one in wrong if one["case"]["attributes"].get("norm_type") != "inf"]
        scripted = [one for one in wrong if (one["folder"] / "reproduce.py").exists()]
        self.assertEqual(scripted, in_python)
        self.assert_scripts_fail_alike(["torch"], in_python)
        self.assert_scripts_pass(["torch"], self.findings_since_mended("libtorch", TORCH_CASES))

    def test_onnx_reference(self):
        self.require_packages("onnx")
        right = self.findings_since_mended("onnx-reference", ONNX_CASES[:3:2])
        self.assert_scripts_fail_alike(["onnx.reference"], self.documented_faults("onnx-reference"))
        self.assert_scripts_pass(["onnx.reference"], right)

    def test_tract(self):
        self.require_packages("tract", "onnx")
        right = self.findings_since_mended("tract", ONNX_CASES[:3:2])
        self.assert_scripts_fail_alike(["tract", "onnx"], self.documented_faults("tract"))
        self.assert_scripts_pass(["tract", "onnx"], right)
