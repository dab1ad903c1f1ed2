"""Compares poolcheck's three-way loop with a plain NumPy and torch loop, on small cases."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import plain_loop

DEFAULT_PROGRAM = Path(__file__).resolve().parent.parent / "build/bin/three_way_loop"

# The plain loop and the gate's mix get these fractions of the cases, so that all run about as long.
PLAIN_SHARE = 5
GATE_SHARE = 2

# By the names that three_way_loop takes: the title of each mix, and its share.
MIXES = {"plain": ("same operators", 1), "gate": ("gate's mix", GATE_SHARE)}


@dataclass
class Timing:
    per_second: float
    mean_size: float


def time_plain(cases: int, cores: list[int]) -> Timing:
    os.sched_setaffinity(0, cores)
    seconds, mean_size = plain_loop.time_loop(cases)
    return Timing(cases / seconds, mean_size)


def time_poolcheck(program: Path, mix: str, cases: int, cores: list[int]) -> Timing:
    """One job for each core. The workers inherit the affinity, so they can borrow no other."""
    os.sched_setaffinity(0, cores)
    command = [str(program), mix, str(cases), str(len(cores))]
    run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if run.returncode != 0:
        sys.exit(f"{program} ended with status {run.returncode}")
    figures = json.loads(run.stdout)
    return Timing(figures["cases"] / figures["seconds"], figures["mean_size"])


def report(name: str, cores: int, timings: list[Timing]) -> float:
    """Prints a row, and returns the median rate over all the cores."""
    rates = [timing.per_second / cores for timing in timings]
    median = statistics.median(rates)
    spread = f"{min(rates):,.0f} to {max(rates):,.0f}"
    print(f"{name:<34}{timings[0].mean_size:>10.1f}{median:>15,.0f}   {spread}")
    return median * cores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--cases", type=int, default=80_000, help="for each job and round")
    parser.add_argument("--rounds", type=int, default=5, help="the median of these is reported")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    if options.cases < PLAIN_SHARE or options.rounds < 1:
        parser.error(f"--cases must be at least {PLAIN_SHARE}, and --rounds at least 1")
    if not options.program.is_file():
        parser.error(f"{options.program} is missing; `./run test` builds it")
    if len(cores) < 2:
        parser.error("this needs two cores")

    plain = []
    timings: dict[tuple[str, int], list[Timing]] = defaultdict(list)
    # By turns, so that a change in the machine's speed reaches them all.
    for _ in range(options.rounds):
        plain.append(time_plain(options.cases // PLAIN_SHARE, cores[:1]))
        for (mix, (_, share)), jobs in itertools.product(MIXES.items(), (1, 2)):
            cases = jobs * options.cases // share
            timings[mix, jobs].append(time_poolcheck(options.program, mix, cases, cores[:jobs]))

    print(f"{'loop':<34}{'mean size':>10}{'cases/s/core':>15}   range")
    plain_rate = report("NumPy and torch", 1, plain)
    ratios = []
    for mix, (title, _) in MIXES.items():
        one = report(f"poolcheck, {title}, 1 job", 1, timings[mix, 1])
        two = report(f"poolcheck, {title}, 2 jobs", 2, timings[mix, 2])
        ratios.append(f"{title:<18}{one / plain_rate:>24.1f}{two / one:>17.2f}")
    print(f"\n{'':<18}{'1 job / NumPy and torch':>24}{'2 jobs / 1 job':>17}", *ratios, sep="\n")


if __name__ == "__main__":
    main()
