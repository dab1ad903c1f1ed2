"""What is written for CI, judged by outside tools, and users' text in every kind of file."""

import json
import os
import shlex
import shutil
import sys
from xml.etree import ElementTree

from harness import PROGRAM, ROOT, Exports, case

# Each part would end a string, a comment, a fence or an element, or run a command.
HOSTILE = "<b>]]>&amp;|`x` ```\n```\n# h\n[l](u) @n '''\"\"\" $(touch run) */ \x1b[2J\ré ??/ \\"
NOT_UTF8 = os.fsdecode(b"\xff")


class Documents(Exports):
    def hostile_findings(self, out="out"):
        """Of a program with a hostile name, which refuses one case and answers an invalid one."""
        program = self.folder / (HOSTILE.replace("/", "") + NOT_UTF8)
        refusal = shlex.quote(json.dumps({"invalid": HOSTILE}))
        program.write_text(
            "#!/bin/sh\nwhile read -r case; do case $case in\n"
            """*MaxPool*) echo '{"output": {"shape": [], "data": [1]}}';;\n"""
            f"*) printf '%s\\n' {refusal};; esac; done\n"
        )
        program.chmod(0o755)
        cases = [
            case("onnx:22", "GlobalAveragePool", {}, [1, 1, 1], [1]),
            case("onnx:22", "MaxPool", {HOSTILE: HOSTILE, "kernel_shape": [1]}, [1, 1, 1], [1]),
        ]
        target = "exec:" + shlex.quote(f"./{program.name}")
        return self.findings(
            "replay", self.case_file(cases), "--target", target, "--strict", out=out
        )

    def test_hostile_text_stays_text_in_scripts_tests_and_commands(self):
        self.require_packages("numpy")
        found = self.hostile_findings()
        self.assertEqual({one["kind"] for one in found}, {"refusal", "accepted-invalid"})
        self.assert_scripts_fail_alike(["numpy"], found)
        self.compile_tests(found)
        for finding in found:
            self.assertIn(
                finding["id"], self.call(finding["folder"] / "replay.sh", status=1).stdout
            )
        summary = self.call(found[0]["folder"] / "replay.sh", "--jobs", "1", status=1).stdout
        next_command = summary.partition("\nNext, ")[2].partition("\n")[2]
        self.assertIn("GlobalAveragePool", self.call("sh", "-c", next_command, status=1).stdout)
        self.assertFalse((self.folder / "run").exists())

    def test_hostile_text_stays_text_in_markdown(self):
        self.require_packages("markdown_it")
        from markdown_it import MarkdownIt

        found = self.hostile_findings()
        reports = [one["folder"] / "bug-report.md" for one in found]
        for file in [self.folder / "out/summary.md", *reports]:
            blocks = MarkdownIt("commonmark").enable("table").parse(file.read_text())
            tokens = blocks + [token for block in blocks for token in block.children or []]
            for token in tokens:
                self.assertNotIn(token.type, ("html_inline", "link_open", "image"), file)
                self.assertNotEqual(token.tag, "h1", file)
                if token.type == "html_block":
                    self.assertRegex(token.content, r"\A(<!-- poolcheck|</?details>)[^\n]*\n\Z")
                if token.type == "text":
                    self.assertNotIn("@n", token.content, file)
            if file in reports:
                script = next(token.content for token in tokens if token.info == "python")
                self.assertEqual(script, file.with_name("reproduce.py").read_text())
            else:
                cells = [token for token in blocks if token.type == "td_open"]
                self.assertEqual(len(cells), 6)

    def test_junit_is_valid(self):
        schema = os.environ.get("POOLCHECK_JUNIT_SCHEMA")
        self.require(schema and shutil.which("xmllint"), "xmllint and POOLCHECK_JUNIT_SCHEMA")
        self.hostile_findings("hostile")
        self.call(PROGRAM, "report", ROOT / "reports/tests/golden/results.json", "--out", "golden")
        for out, cases in {"passed": "200", "empty": "0"}.items():
            self.call(PROGRAM, "check", "--target", "reference", "--cases", cases, "--out", out)
        for out in ["hostile", "golden", "passed", "empty"]:
            self.call("xmllint", "--noout", "--schema", schema, f"{out}/junit.xml", status=0)
        hostile = ElementTree.parse(self.folder / "hostile/junit.xml")
        self.assertIn("<b>]]>&amp;", hostile.find(".//failure").text)

    def test_the_workflows_pass_actionlint(self):
        actionlint = shutil.which("actionlint", path=os.path.dirname(sys.executable))
        self.require(actionlint, "actionlint")
        self.call(actionlint, *(ROOT / "examples/ci").glob("*.yml"), status=0)
