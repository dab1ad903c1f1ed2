"""Runs the kernel benchmark for what it says about answers. Usage: check_answers.py BUILD OUT"""

import json
import math
import os
import subprocess
import sys
import unittest
from pathlib import Path

BUILD, OUT = map(Path, sys.argv[1:3])
PEERS = ["libtorch", "onednn", "onnxruntime"]


def call(*arguments, **environment):
    command = [BUILD / "bin/kernel_benchmark", "--json", OUT / "kernels.json", *arguments]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )


def tables(*arguments, status=0, **environment):
    run = call(*arguments, **environment)
    assert run.returncode == status, run.stdout + run.stderr
    return json.loads((OUT / "kernels.json").read_text())["tables"]


def statuses(found):
    return {
        (layer["name"], table["layout"], table["threads"], name): timing["status"]
        for table in found
        for layer in table["layers"]
        for name, timing in layer["timings"].items()
    }


def case_file(**changes):
    case = {
        "opset": "onnx:22",
        "op": "MaxPool",
        "attributes": {"kernel_shape": [2], "strides": [2]},
        "input": {"dtype": "f32", "shape": [2, 3, 8]},
    }
    path = OUT / "own.jsonl"
    path.write_text(json.dumps(case | changes))
    return ["--cases", path]


def plugin(name):
    return ["--plugin", BUILD / f"lib/plugins/{name}.so"]


class Answers(unittest.TestCase):
    def test_everyone_is_right_on_the_layers_of_networks(self):
        found = statuses(tables("--group=networks", "--threads=1", "--time=0"))
        self.assertEqual(len(found), 15 * 2 * 5)
        self.assertEqual({key for key, status in found.items() if status != "right"}, set())

    def test_each_other_layer_has_a_right_peer_and_no_wrong_one(self):
        found = statuses(tables("--group=added,held-out", "--threads=1", "--time=0"))
        self.assertNotIn("wrong", found.values())
        for row in {key[:3] for key in found}:
            self.assertEqual(found[*row, "optimized"], "right", row)
            self.assertIn("right", [found[*row, peer] for peer in PEERS], row)

    def test_the_scaling_layers_are_right(self):
        found = tables("--group=scaling", "--contestant=optimized", "--threads=1", "--time=0")
        self.assertEqual(set(statuses(found).values()), {"right"})

    def test_peers_are_right_on_two_threads_and_in_any_numbering_of_indices(self):
        layer = case_file(
            attributes={"kernel_shape": [3, 2], "strides": [2, 3], "storage_order": 1},
            indices=True,
            input={"dtype": "f32", "shape": [2, 17, 9, 11]},
        )
        found = statuses(tables(*layer, "--contestant", ",".join(PEERS), "--time=0"))
        self.assertEqual(list(found.values()), ["right"] * 12)

    def test_values_in_a_case_file_are_used(self):
        layer = case_file(input={"dtype": "f32", "shape": [1, 1, 2], "data": [1.5, 7.25]})
        run = call(*layer, *plugin("slips"), "--time=0", SLIP="skips-last-row")
        self.assertIn("expected 7.25", run.stdout)

    def test_a_wrong_plugin_is_shown_and_not_timed(self):
        found = tables(
            *case_file(), *plugin("slips"), "--time=0.01", status=1, SLIP="skips-last-row"
        )
        timing = found[0]["layers"][0]["timings"]["slips"]
        self.assertEqual((timing["status"], timing["seconds"]), ("wrong", None))
        self.assertIn("output[1, 2, 0]", timing["why"])

    def test_plugins_run_what_they_declare(self):
        both = [*plugin("plan_example"), *plugin("case_example")]
        found = statuses(tables("--layer=crnn,global-lp2", "--contestant=floor", "--time=0", *both))
        self.assertEqual(
            {key for key, status in found.items() if status == "right" and key[3] != "floor"},
            {("crnn", "planar", 1, "plan_example"), ("global-lp2", "planar", 1, "case_example")},
        )

    def test_ratios_follow_from_the_times(self):
        (table,) = tables(
            "--layer=googlenet-5a,crnn", "--layout=planar", "--threads=1", "--time=0.01"
        )
        speedups = {}
        for layer in table["layers"]:
            seconds = {name: timing["seconds"] for name, timing in layer["timings"].items()}
            own = layer["timings"]["optimized"]
            speedups[layer["name"]] = min(seconds[peer] for peer in PEERS) / own["seconds"]
            self.assertAlmostEqual(own["speedup"], speedups[layer["name"]])
            self.assertAlmostEqual(own["over_floor"], own["seconds"] / seconds["floor"])
        summary = table["summaries"]["optimized"]["speedup"]
        self.assertAlmostEqual(summary["geometric_mean"], math.sqrt(math.prod(speedups.values())))
        self.assertEqual(summary["worst_layer"], min(speedups, key=speedups.get))

    def test_a_wrong_call_names_its_cause(self):
        for arguments, cause in [
            (["--layer=vg"], "did you mean 'vgg'"),
            (["--isa=MMX"], "unknown instruction set"),
            (["--threads=0"], "--threads takes"),
            (case_file(attributes={}), "own.jsonl:1: the case is invalid"),
        ]:
            run = call(*arguments)
            self.assertEqual(run.returncode, 2)
            self.assertIn(cause, run.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
