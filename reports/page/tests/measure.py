"""Prints the size of a report with ten million cases and 500 findings, and how long it takes to open.

    measure.py RESULTS.json...

The findings are copies of those in the given files. POOLCHECK is the path of the program.
"""

import itertools
import json
import statistics
import sys
import tempfile
from pathlib import Path

import pages
from playwright.sync_api import sync_playwright
from test_browser import CHROMIUM

FINDINGS = 500
OPENINGS = 5
AFTER_NEXT_PAINT = """() => new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() / 1000))))"""


def long_run(runs):
    results = runs[0]
    for other in runs[1:]:
        results["rules"] |= other["rules"]
        for key in ("findings", "cells", "targets"):
            results[key] += other[key]
    copies = zip(range(FINDINGS), itertools.cycle(results["findings"]))
    results["findings"] = [finding | {"id": f"{number:012x}"} for number, finding in copies]
    results["summary"]["cases"] = 10_000_000
    return results


def opening(browser, report):
    """Seconds until the first paint after loading, and those for which the page's thread ran."""
    page = browser.new_page()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.goto(report.as_uri())
    elapsed = page.evaluate(AFTER_NEXT_PAINT)
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    page.close()
    return elapsed, next(one["value"] for one in metrics if one["name"] == "TaskDuration")


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        runs = [json.loads(Path(path).read_text()) for path in sys.argv[1:]]
        pages.render(long_run(runs), Path(folder))
        report = Path(folder) / "report.html"
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        times = [opening(browser, report) for _ in range(OPENINGS)]
        elapsed, busy = map(statistics.median, zip(*times, strict=True))
        print(f"{report.stat().st_size:,} bytes; opens in {elapsed:.2f} s, {busy:.2f} s of CPU")


if __name__ == "__main__":
    main()
