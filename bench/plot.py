"""Plots rate against rows a call from the benchmark's JSON, with any peers' in the same form.

Usage: plot.py OUTPUT.svg RESULTS.json...
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt

LINES = {
    "cuda": "k1batch, GPU",
    "ultrafast": "UltrafastSecp256k1, GPU",
    "cpu": "k1batch, all CPU cores",
}
PANELS = {"ecdsa": "ECDSA", "schnorr": "Schnorr", "recover": "Recovery"}
THREADS = {"256": "C3", "64": "C4", "16": "C5"}


def read_rates(files: list[str]) -> dict[tuple[str, str], dict[int, float]]:
    """Rows a second by count, for each run named GROUP/KIND/COUNT or callers/THREADS/COUNT."""
    rates: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for file in files:
        for run in json.loads(Path(file).read_text())["benchmarks"]:
            group, kind, count, *_ = run["name"].split("/")
            if group in (*LINES, "callers") and int(count) <= 1_000_000:
                rates[group, kind][int(count)] = run["per_second"]
    return rates


def main() -> None:
    rates = read_rates(sys.argv[2:])
    plt.rcParams["svg.fonttype"] = "none"
    figure, (*panels, crowd) = plt.subplots(1, 4, figsize=(12, 3.4), sharey=True, layout="tight")
    for panel, (kind, title) in zip(panels, PANELS.items(), strict=True):
        for group, label in LINES.items():
            line = dict(sorted(rates[group, kind].items()))
            style = "o" if group == "ultrafast" else ".-"  # A peer has too few points for a line.
            panel.loglog(list(line), list(line.values()), style, label=label)
        panel.set_title(title)
    for threads, colour in THREADS.items():
        line = dict(sorted(rates["callers", threads].items()))
        crowd.loglog(list(line), list(line.values()), f"{colour}.-", label=f"{threads} threads")
    crowd.set_title("Recovery, many callers")
    crowd.legend(fontsize="small")
    for panel in (*panels, crowd):
        panel.set_xlabel("rows in the call")
        panel.grid(alpha=0.3)
        panel.minorticks_off()
    panels[0].set_ylabel("rows a second, host to host")
    panels[0].legend(fontsize="small")
    figure.savefig(sys.argv[1], metadata={"Date": None})


if __name__ == "__main__":
    main()
