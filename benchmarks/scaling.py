"""How the time and memory of `train` grow, on Fashion-MNIST repeated to 600,000 rows."""

import tracemalloc
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import softmax_utils as su
from benchmarks.measure import header, row, seconds


def main() -> None:
    X, y = su.load_fashion_mnist("full").train
    header("Input, 784 columns", "Rows", "Seconds", "Peak extra MB", "One float32 copy, MB")
    sizes = [("uint8", 60_000), ("uint8", 200_000), ("uint8", 600_000), ("float32", 600_000)]
    for kind, rows in [*sizes, ("float32 DataFrame", 600_000), ("mixed DataFrame", 600_000)]:
        repeated = np.arange(rows) % len(X)
        table: Any = X[repeated].astype("uint8" if kind == "uint8" else "float32")
        if "DataFrame" in kind:
            table = pd.DataFrame(table)
        if "mixed" in kind:
            table = table.astype({0: "int64", 1: "bool"})
        fit = partial(su.train, table, y[repeated])
        (took,) = seconds(fit, rounds=1)
        tracemalloc.start()
        fit(epochs=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(
            [kind, f"{rows:,}", f"{took:.1f}", f"{peak / 1e6:,.0f}", f"{4 * table.size / 1e6:,.0f}"]
        )
