"""Results for the browser tests: a real run, and copies of it with findings of every form."""

import copy
import json
import math
import os
import subprocess
from xml.sax.saxutils import quoteattr

HOSTILE = '</script><img src=x onerror="alert(1)"><b id="x">&amp;]]>{{id}}\'$(exit 9)'


def poolcheck(*arguments, given=None):
    done = subprocess.run(
        [os.environ["POOLCHECK"], *map(str, arguments)],
        input=given,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode < 2, done.stderr
    return done.stdout


def real_run(out):
    """libtorch's known faults in Lp pools, with none excused."""
    selection = ["--op", "lp_pool1d", "--dtype", "f32", "--cases", 200, "--jobs", 1]
    poolcheck("check", "--target", "libtorch", *selection, "--no-baseline", "--out", out)
    return json.loads((out / "results.json").read_text())


def scan(out):
    """Of IR with one layer, which has a hostile name and one window more than in torch."""
    sizes = "<dim>1</dim><dim>1</dim><dim>{}</dim>".format
    model = out.with_suffix(".xml")
    model.write_text(f"""<net version="11"><layers>
        <layer id="0" name="x" type="Parameter" version="opset1">
          <data element_type="f32" shape="1,1,5"/><output><port id="0">{sizes(5)}</port></output>
        </layer>
        <layer id="1" name={quoteattr(HOSTILE)} type="MaxPool" version="opset1">
          <data kernel="2" strides="2" pads_begin="1" pads_end="1" rounding_type="ceil"/>
          <input><port id="0">{sizes(5)}</port></input><output><port id="1">{sizes(4)}</port></output>
        </layer>
        </layers><edges><edge from-layer="0" from-port="0" to-layer="1" to-port="0"/></edges></net>""")
    poolcheck("scan", model, "--to", "torch", "--out", out)


def render(results, out):
    out.mkdir(parents=True, exist_ok=True)
    (out / "given.json").write_text(json.dumps(results))
    poolcheck("report", out / "given.json", "--out", out)


def case(opset, op, shape, indices=False, **attributes):
    """Its input counts up from 1."""
    data = list(range(1, math.prod(shape) + 1))
    tensor = {"dtype": "f32", "shape": shape, "data": data}
    return {"opset": opset, "op": op, "attributes": attributes, "indices": indices, "input": tensor}


def wrong(tensor, position, value):
    def spoil(finding):
        finding["actual"][tensor]["data"][position] = value
        finding.update(kind="value" if tensor == "output" else "index", wrong_elements=[position])

    return spoil


def surplus(finding):
    finding["kind"] = "shape"
    finding["actual"]["output"].update(shape=[1, 1, 3], data=[2, 4, 5])


def crash(finding):
    finding.update(kind="crash", actual=None, accepted=True, accepted_count=finding["count"])
    finding.update(target="second", reasons=["Known since spring."])


OVERHANG = {"strides": [2], "pads": [1, 1], "ceil_mode": 1, "count_include_pad": 1}
NHWC = {"kernel_size": [2, 2], "strides": [1, 1], "pad_mode": "SAME", "format": "NHWC"}

# By id: what the target does wrong, on which case, and how that shows.
GALLERY = {
    "a1": (
        "counts overhang",
        case("onnx:22", "AveragePool", [1, 1, 5], kernel_shape=[4], **OVERHANG),
        wrong("output", 2, 2.25),
    ),
    "a2": (
        "numbers by columns",
        case("onnx:22", "MaxPool", [1, 1, 3, 3], indices=True, kernel_shape=[2, 2]),
        wrong("indices", 1, 7),
    ),
    "a3": (
        "forgets a layer",
        case("torch", "max_pool3d", [1, 3, 2, 3], kernel_size=2, stride=1),
        wrong("output", 3, 12),
    ),
    "a4": (
        "rounds the size up",
        case("onnx:12", "MaxPool", [1, 1, 5], kernel_shape=[2], strides=[2]),
        surplus,
    ),
    "a5": (
        "mixes channels",
        case("mindspore", "AvgPool", [1, 2, 3, 2], **NHWC),
        wrong("output", 5, 0),
    ),
    "a6": (
        "loses a far corner",
        case("torch", "avg_pool2d", [2, 3, 30, 40], kernel_size=3, stride=2, padding=1),
        wrong("output", 1499, 0),
    ),
    "a7": (
        "breaks down",
        case("torch", "adaptive_avg_pool1d", [2, 5], output_size=3),
        crash,
    ),
}


def gallery(real):
    """`real`, with the findings of GALLERY in place of its own."""
    results = copy.deepcopy(real)
    cases = "\n".join(json.dumps(question) for _, question, _ in GALLERY.values())
    answers = map(json.loads, poolcheck("eval", given=cases).splitlines())
    results.update(findings=[], cells=[])
    for (name, (deed, question, spoil)), answer in zip(GALLERY.items(), answers, strict=True):
        answer.pop("open", None)
        place = {"opset": question["opset"], "op": question["op"]}
        finding = copy.deepcopy(real["findings"][0]) | place
        finding.update(id=name, explanation=deed, cause=deed.replace(" ", "-"), message="differs")
        finding.update(case=question, expected=answer, actual=copy.deepcopy(answer))
        finding.update(opsets=[place["opset"]], ops=[place["op"]], conditions=[], wrong_elements=[])
        spoil(finding)
        results["findings"].append(finding)
        counts = {"passed": 9, "failed": 0, "accepted": 0, "unsupported": 0, "not_run": 0}
        results["cells"].append(place | counts | {"target": "third"})
        counts["accepted" if finding["accepted"] else "failed"] = finding["count"]
        results["cells"].append(place | counts | {"target": finding["target"]})
    results["cells"][0].update(passed=0, unsupported=9)
    results["cells"][2].update(passed=0, not_run=9)
    return results


def hostile(real):
    """Markup and shell syntax wherever a user or a target chooses the text."""
    results = copy.deepcopy(real)
    results["notes"] = [HOSTILE]
    results["run"].update(command=[HOSTILE], cpu=HOSTILE)
    results["targets"][0].update(name=HOSTILE, version=HOSTILE, paths={HOSTILE: 1})
    for cell in results["cells"]:
        cell["target"] = HOSTILE
    for finding in results["findings"]:
        finding.update(target=HOSTILE, message=HOSTILE + "\x1b[2J", explanation=HOSTILE)
        finding.update(origins=[HOSTILE], reasons=[HOSTILE], actual={"invalid": HOSTILE})
        finding["case"]["name"] = HOSTILE
    return results
