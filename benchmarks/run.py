"""Measure the package beside its peers, and print the tables of docs/benchmarks.md."""

import argparse
import importlib

SUITES = ["functions", "sampling", "training", "tables", "scaling", "sliders", "checks", "grading"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; default: all")
    suites = parser.parse_args().suites or SUITES
    if unknown := set(suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()!r}")
    for suite in suites:
        importlib.import_module(f"benchmarks.{suite}").main()
