"""Runs translations on real runtimes, and holds the results to the source's reference answer.

NumPy follows each recipe from its JSON alone, so this shares no code with poolcheck's own steps.
"""

import itertools
import json
import math
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[Any]

CASES = 80
DTYPES = {"f64": "float64", "f32": "float32", "i8": "int8", "i32": "int32", "i64": "int64"}


def draw_case(rng: random.Random) -> Json:
    family = rng.choice(["onnx", "openvino", "torch"] * 3 + ["mindspore", "tract"])
    axes = 2 if family == "mindspore" else rng.choice([1, 2, 2, 3])
    has_lp = family not in ("openvino", "mindspore")
    kind = rng.randrange(3 if has_lp else 2)  # A maximum, an average or an Lp norm.

    def each(least: int, most: int) -> list[int]:
        return [rng.randint(least, most) for _ in range(axes)]

    def flag() -> bool:
        return rng.random() < 0.5

    kernel, strides, begin, end = each(2, 3), each(1, 3), each(0, 1), each(0, 1)
    dilations = each(1, 2 if rng.random() < 0.3 else 1)
    p = rng.randint(1, 3)
    indices = kind == 0 and family in ("onnx", "openvino", "torch") and flag()
    own: list[Json]  # The attributes of each kind.
    if family == "onnx":
        opset, op = "onnx:22", ["MaxPool", "AveragePool", "LpPool"][kind]
        shared: Json = {"kernel_shape": kernel, "strides": strides, "dilations": dilations}
        if rng.random() < 0.3:
            shared["auto_pad"] = rng.choice(["SAME_UPPER", "SAME_LOWER", "VALID"])
        else:
            shared |= {"pads": begin + end, "ceil_mode": int(flag())}
        own = [{"storage_order": int(flag())}, {"count_include_pad": int(flag())}, {"p": p}]
    elif family == "openvino":
        opset, op = "openvino:14", ["MaxPool", "AvgPool"][kind]
        shared = {"kernel": kernel, "strides": strides, "pads_begin": begin, "pads_end": end}
        shared["rounding_type"] = rng.choice(["floor", "ceil", "ceil_torch"])
        own = [{"dilations": dilations, "axis": rng.randint(0, 2)}, {"exclude-pad": flag()}]
    elif family == "torch":
        opset, op = "torch", ["max", "avg", "lp"][kind] + f"_pool{axes}d"
        shared = {"kernel_size": kernel, "stride": strides, "ceil_mode": flag()}
        own = [{"padding": begin}, {"padding": begin, "count_include_pad": flag()}]
        own.append({"norm_type": min(p, 2)})
        if kind < 2 and rng.random() < 0.3:
            op, shared, own = "adaptive_" + op, {"output_size": each(1, 4)}, [{}, {}]
    elif family == "mindspore":
        opset, op = "mindspore", ["MaxPool", "AvgPool"][kind]
        shared = {"kernel_size": kernel, "strides": strides, "pad": begin + end}
        shared |= {"pad_mode": rng.choice(["SAME", "PAD"]), "format": rng.choice(["NCHW", "NHWC"])}
        own = [{}, {}]
    else:
        opset, op = "tract", ["GlobalMaxPool", "GlobalAvgPool", "GlobalLpPool"][kind]
        shared, own = {}, [{}, {}, {"p": p}]

    shape = [rng.randint(1, 2), rng.randint(1, 3), *each(5, 7)]
    size = math.prod(shape)
    # Distinct values leave one right index.
    data, dtype = rng.sample(range(-size, size), size), "f32"
    if opset in ("onnx:22", "openvino:14") and kind == 0 and not indices and flag():
        data, dtype = [value % 256 - 128 for value in data], "i8"
    case: Json = {"opset": opset, "op": op, "attributes": shared | own[kind], "indices": indices}
    return case | {"input": {"dtype": dtype, "shape": shape, "data": data}}


def to_array(tensor: Json, dtype: str) -> Array:
    values = [float(value) if isinstance(value, str) else value for value in tensor["data"]]
    return np.array(values, DTYPES[tensor.get("dtype", dtype)]).reshape(tensor["shape"])


def unfold(x: Array, step: Json, fill: float) -> Array:
    windows = list(itertools.product(*step["positions"]))
    rows = np.full((1, len(windows), step["row_length"]), fill, x.dtype)
    for number, window in enumerate(windows):
        elements = x[np.ix_(*[np.array(along, int) for along in window])].ravel()
        rows[0, number, : elements.size] = elements
    return rows


def rearrange(x: Array, step: Json, fill: float | None = None) -> Array | None:
    """None for a step that computes. `fill` takes the place of the step's own."""
    fill = float(step.get("fill", 0)) if fill is None else fill
    match step["step"]:
        case "move-axis":
            return np.moveaxis(x, step["from"], step["to"])
        case "unsqueeze":
            return np.expand_dims(x, step["axis"])
        case "squeeze":
            return np.squeeze(x, step["axis"])
        case "reshape":
            return x.reshape(tuple(step["shape"]))
        case "pad":
            return np.pad(x, np.array([step["begin"], step["end"]]).T, constant_values=fill)
        case "unfold":
            return unfold(x, step, fill)
        case "slice":
            bounds = zip(step["begin"], step["end"], x.shape, strict=True)
            return x[tuple(slice(begin, size - end) for begin, end, size in bounds)]
    return None


def compute(x: Array, step: Json) -> Array:
    match step["step"]:
        case "cast":
            dtype = np.dtype(DTYPES[step["dtype"]])
            if dtype.kind == "i":
                x = np.clip(np.nan_to_num(x), np.iinfo(dtype).min, np.iinfo(dtype).max)
            return x.astype(dtype)
        case "abs":
            return np.asarray(np.abs(x))
        case "power" | "root":
            return np.asarray(x ** (step["p"] if step["step"] == "power" else 1 / step["p"]))
        case "round":
            return np.asarray(np.trunc(x) if step["mode"] == "toward-zero" else np.rint(x))
        case "multiply" | "divide":
            along = np.ix_(*[factors or [1] for factors in step["factors"]])
            factor = np.asarray(math.prod(along, start=step["constant"]), x.dtype)
            return np.asarray(x * factor if step["step"] == "multiply" else x / factor)
    raise ValueError(f"unknown step {step}")


class Run:
    """One translation, before and after its pool."""

    def __init__(self, source: Json, translation: Json) -> None:
        self.source = source
        self.translation = translation
        equivalent = translation["equivalent"]
        self.is_open = bool(equivalent and equivalent["open"])
        self.kind = "equivalent" if equivalent else "recipe"
        steps = [{"step": "pool", **equivalent}] if equivalent else translation["recipe"]["steps"]
        place = [step["step"] for step in steps].index("pool")
        self.after = steps[place + 1 :]
        x = to_array(source["input"], "f32")
        self.filling: Json | None = None
        self.planar_shape = x.shape
        for step in steps[:place]:
            if step["step"] in ("pad", "unfold"):
                self.filling = step
            moved = rearrange(x, step)
            x = compute(x, step) if moved is None else moved
            if self.filling is None:
                self.planar_shape = x.shape
        self.case = steps[place]["case"]
        assert self.case["input"]["shape"] == list(x.shape)
        data = [value if math.isfinite(value) else str(value) for value in x.ravel().tolist()]
        self.case["input"]["data"] = data

    def renumber(self, indices: Array, step: Json) -> Array:
        """Sends each element's wanted index the way of its value, and picks it up there."""
        wanted: Any = np.tensordot(step["to_steps"], np.indices(self.planar_shape), 1)
        if self.filling:
            wanted = rearrange(wanted, self.filling, -1)
        flat = indices.reshape(*step["from_shape"][:2], -1)
        batch, channel, _ = np.indices(flat.shape)
        spatial = zip(step["from_steps"][2:], step["from_shape"][2:], strict=True)
        place = (batch, channel, *[flat // stride % size for stride, size in spatial])
        return np.asarray(wanted[place]).reshape(indices.shape).astype(DTYPES[step["dtype"]])

    def agrees(self, answer: Json, expected: Json) -> bool:
        if "output" not in answer:
            return False
        x = to_array(answer["output"], self.case["input"]["dtype"])
        indices = to_array(answer["indices"], "i64") if "indices" in answer else None
        try:
            for step in self.after:
                if step["step"] == "renumber" and indices is not None:
                    indices = self.renumber(indices, step)
                elif (moved := rearrange(x, step)) is not None:
                    x, indices = moved, None if indices is None else rearrange(indices, step)
                else:
                    x = compute(x, step)
        except ValueError:  # The runtime's shape is wrong.
            return False
        wanted = to_array(expected["output"], "f32")
        if x.shape != wanted.shape or x.dtype != wanted.dtype:
            return False
        if "indices" in expected and not np.array_equal(
            np.asarray(indices), to_array(expected["indices"], "i64")
        ):
            return False
        # Sums of these whole numbers can cancel, so the slack follows the inputs too.
        slack = 1e-6 * len(self.source["input"]["data"])
        return bool(np.allclose(x, wanted, rtol=1e-5, atol=slack, equal_nan=True))


def ask(program: str, arguments: list[str], cases: list[Json]) -> list[Json]:
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    done = subprocess.run(
        [program, *arguments], input=lines, text=True, capture_output=True, check=False
    )
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    if len(answers) != len(cases):
        sys.exit(f"poolcheck {' '.join(arguments)} failed:\n{done.stderr}")
    return answers


def replay(program: str, target: str, runs: list[Run]) -> Json:
    """The results of judging each pool by itself, under the target's shipped baseline."""
    with tempfile.TemporaryDirectory() as folder:
        cases = Path(folder, "cases.jsonl")
        cases.write_text("".join(json.dumps(run.case) + "\n" for run in runs))
        command = [program, "replay", str(cases), "--target", target, "--out", f"{folder}/out"]
        subprocess.run(command, capture_output=True, check=False)
        results: Json = json.loads(Path(folder, "out", "results.json").read_text())
    return results


def confirm(program: str, target: str, opset: str) -> bool:
    rng = random.Random(f"{target.split(':')[0]} {opset}")
    sources = [draw_case(rng) for _ in range(CASES)]
    translations = ask(program, ["translate", "--json", "--to", opset], sources)
    runs = [
        Run(source, translation)
        for source, translation in zip(sources, translations, strict=True)
        if translation["equivalent"] or translation["recipe"]
    ]
    expected = ask(program, ["eval"], [run.source for run in runs])
    answers = ask(program, ["eval", "--target", target], [run.case for run in runs])
    counts: Counter[str] = Counter()
    others = []
    for run, answer, wanted in zip(runs, answers, expected, strict=True):
        if run.agrees(answer, wanted):
            counts[run.kind] += 1
        elif run.is_open:
            counts["open"] += 1
        else:
            others.append(run)
    results = replay(program, target, others) if others else {"summary": {}, "findings": []}
    known, unsupported = (results["summary"].get(key, 0) for key in ("accepted", "unsupported"))
    print(
        f"{opset} on {target}: confirmed {counts['equivalent']} equivalents and "
        f"{counts['recipe']} recipes. Known faults {known}, open rules {counts['open']}, "
        f"unsupported {unsupported}, no recipe {CASES - len(runs)}."
    )
    for finding in results["findings"]:
        print(f"  {finding['count']} x {finding['cause'] or finding['rule']}")
    if known + unsupported < len(others):
        print("FAILED: the runtime's baseline does not explain all of these:")
        print(*[json.dumps(run.translation) for run in others], sep="\n")
        return False
    if min(counts["equivalent"], counts["recipe"]) == 0 or len(others) > len(runs) * 3 // 4:
        print("FAILED: too little was confirmed")
        return False
    return True


def main() -> int:
    program, *pairs = sys.argv[1:]
    with np.errstate(all="ignore"):
        verdicts = [confirm(program, *pair.rsplit("=", 1)) for pair in pairs]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
