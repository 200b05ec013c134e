"""`python -m benchmarks [job ...]`: run jobs, print and save the results, and plot the ratios.

A job is named by its module (`exact`) or in full (`exact.tune`). Jobs that are not run keep
their saved results. `exact` and `online` need the peers, and `figures` needs a browser.
"""

import json
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from benchmarks.harness import JOBS, Result

HERE = Path(__file__).parent
RESULTS = HERE / "results.json"
PLOT = HERE.parent / "docs" / "performance.png"
MODULES = ("exact", "online", "figures")


def load() -> dict[str, list[dict]]:
    return json.loads(RESULTS.read_text()) if RESULTS.exists() else {}


def plot() -> None:
    rows = [(name, Result(**result)) for name, results in load().items() for result in results]
    figure = Figure(figsize=(9, 1.2 + 0.24 * len(rows)), layout="constrained")
    axes = figure.subplots()
    places, ratios = range(len(rows)), [result.ratio for _, result in rows]
    axes.hlines(places, 1, ratios, color="#0072B2", linewidth=1)
    axes.plot(ratios, places, "o", color="#0072B2", label="measured")
    targets = [result.target for _, result in rows]
    axes.plot(targets, places, "|", color="#D55E00", markersize=10, mew=2, label="target")
    for place, ratio in enumerate(ratios):
        axes.text(1.01, place, f"{ratio:,.1f}×", va="center", transform=axes.get_yaxis_transform())
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(places, [f"{name}: {result.case}" for name, result in rows], fontsize=8)
    axes.set(xscale="log", ylim=(len(rows), -1), xlabel="peer or allowance ÷ gpteach's time")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_minor_formatter("")
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(PLOT, dpi=110)


def main(wanted: list[str]) -> None:
    for request in wanted:
        module = request.partition(".")[0]
        if module in MODULES:
            import_module(f"benchmarks.{module}")
        names = [name for name in JOBS if request in (name, name.partition(".")[0])]
        if not names:
            sys.exit(f"There is no job {request!r}. Choose from {[*MODULES, *JOBS]}.")
        for name in names:
            print(f"\n== {name}")
            results = []
            for result in JOBS[name]():
                print(result, flush=True)
                results.append(asdict(result))
            RESULTS.write_text(json.dumps(load() | {name: results}, indent=1) + "\n")
    plot()


if __name__ == "__main__":
    main(sys.argv[1:])
