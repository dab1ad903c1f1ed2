"""Runs clang-tidy on each library's sources at once, so that their headers are parsed once.

The groups are those of the unity build. Their sources are joined into one file, not included,
because the static analyzer and checks such as misc-unused-using-decls look only at the main file.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Unit:
    """Sources that compile together, and the command that does it, without its input."""

    sources: list[Path]
    command: list[str]
    directory: str


def tracked(*patterns: str) -> set[Path]:
    names = subprocess.check_output(["git", "ls-files", "-z", *patterns], text=True)
    return {Path(name).resolve() for name in names.split("\0") if name}


def unit_of(entry: dict[str, str]) -> Unit:
    file = Path(entry["file"])
    names = [entry["file"]]
    if file.parent.name == "Unity":
        # They are absolute, or relative to the top of the checkout.
        names = re.findall(r'^#include "(.+)"$', file.read_text(), re.MULTILINE)
    command = [word for word in shlex.split(entry["command"]) if word != entry["file"]]
    return Unit([Path(name).resolve() for name in names], command, entry["directory"])


def units_for(sources: set[Path], build: Path) -> list[Unit]:
    """Units that hold each source once, the largest first. Exits if a source is in none."""
    entries = json.loads((build / "compile_commands.json").read_text())
    left = set(sources)
    units = []
    for unit in sorted(map(unit_of, entries), key=lambda unit: -len(unit.sources)):
        if wanted := [source for source in unit.sources if source in left]:
            units.append(replace(unit, sources=wanted))
            left.difference_update(wanted)
    if left:
        sys.exit("no CMake target compiles " + ", ".join(map(str, sorted(left))))
    return units


def sources_for(paths: Iterable[Path]) -> set[Path]:
    """A folder stands for the sources below it, and a header for those beside and below it."""
    everything = tracked("*.cpp", "*.c")
    sources = set()
    for path in paths:
        if path.suffix in (".cpp", ".c"):
            sources.add(path)
        elif path.is_dir() or path.suffix in (".hpp", ".h"):
            folder = path if path.is_dir() else path.parent
            while not path.is_dir() and not any(s.is_relative_to(folder) for s in everything):
                folder = folder.parent
            sources.update(source for source in everything if source.is_relative_to(folder))
    return sources


def join(sources: list[Path], joined: Path) -> list[str]:
    """Writes `joined`, and returns the FILE:LINE that each of its lines came from."""
    lines, origins = [], []
    for source in sources:
        for number, line in enumerate(source.read_bytes().splitlines(), start=1):
            lines.append(line + b"\n")
            origins.append(f"{source}:{number}")
    joined.write_bytes(b"".join(lines))
    return origins


def tidy(unit: Unit, options: argparse.Namespace) -> bool:
    started = time.monotonic()
    with tempfile.TemporaryDirectory(dir=options.build.resolve()) as scratch:
        main, origins = unit.sources[0], []
        if len(unit.sources) > 1:
            main = Path(scratch, "joined" + main.suffix)
            origins = join(unit.sources, main)
        arguments = [*unit.command, f"-isystem{options.system_headers}", str(main)]
        entry = {"directory": unit.directory, "file": str(main), "arguments": arguments}
        Path(scratch, "compile_commands.json").write_text(json.dumps([entry]))
        run = subprocess.run(
            [options.clang_tidy, "--quiet", "-p", scratch, main],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    findings = run.stdout if run.returncode != 0 else ""
    if origins:
        place = re.compile(re.escape(str(main)) + r":(\d+)")
        findings = place.sub(lambda match: origins[int(match[1]) - 1], findings)
    first = unit.sources[0].relative_to(Path.cwd())
    name = f"{first.parent}/, {len(unit.sources)} sources" if origins else first
    print(f"{findings}clang-tidy: {name}, {time.monotonic() - started:.0f} s", flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[Path.cwd()])
    parser.add_argument("--clang-tidy", required=True)
    parser.add_argument("--build", type=Path, required=True, help="has compile_commands.json")
    parser.add_argument("--system-headers", required=True)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    units = units_for(sources_for(path.resolve() for path in options.paths), options.build)
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda unit: tidy(unit, options), units))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
