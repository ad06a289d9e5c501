"""How soon an explorer answers: in the kernel, in JupyterLab and on the site."""

import gzip
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import nbformat

from benchmarks.measure import header, row
from scripts.browser import (
    ROOT,
    SITE,
    browser_page,
    command,
    jupyterlab,
    serving_the_site,
    wait_for_kernel,
)

OURS = "from softmax_utils import explorers\nexplorers.{name}()"
INTERACT = """
from IPython.display import display
from ipywidgets import SelectionSlider, interact
from softmax_utils import explorers

e = explorers.{name}()
def show(**now):
    e.cases, e.compared = {{"": now}}, ()
    display(e.still())
sliders = {{k: SelectionSlider(options=c.stops, value=c.start) for k, c in e.controls.items()}}
_ = interact(show, **sliders)
"""
# Notes when each key goes down, and the first screen refresh after each new frame or image.
WATCH = """() => {
    window.keys = []; window.paints = [];
    document.addEventListener("keydown", () => keys.push(performance.now()), true);
    document.addEventListener("load", event => {
        if (event.target.tagName !== "IMG") return;
        requestAnimationFrame(() => paints.push(performance.now()));
    }, true);
    new MutationObserver(changes => {
        const added = changes.flatMap(change => [...change.addedNodes]);
        if (added.some(node => node.matches?.("svg[role=img]")))
            requestAnimationFrame(() => paints.push(performance.now()));
    }).observe(document.body, {childList: true, subtree: true});
}"""


def in_the_kernel() -> None:
    header("Explorer", "Median redraw (ms)", "Largest frame (KB)")
    for file in SITE.glob("_static/figures/*.explorer"):  # each with its lesson's own inputs
        explorer, times, sizes = pickle.loads(gzip.decompress(file.read_bytes()))[0], [], []
        assert explorer.widget
        live = explorer.live
        for slider in live.sliders.values():
            for stop in [*range(0, slider.max + 1, 1 + slider.max // 30)] * 2:
                start = perf_counter()
                slider.value = stop
                times.append(perf_counter() - start)
                sizes.append(len(live.marks.value.encode()))
            live.reset.click()
        row([explorer.about, f"{1e3 * median(times):.1f}", f"{max(sizes) / 1e3:.1f}"])


def key_to_paint(page: Any, handle: Any, pause: int = 500) -> float:
    delays = []
    for key in ["ArrowLeft", "ArrowRight"] * 30:
        page.evaluate("keys.length = paints.length = 0")
        handle.press(key)
        page.wait_for_timeout(pause)
        page.wait_for_function("paints.length")
        delays.append(page.evaluate("paints[0] - keys[0]"))
    return median(delays)


def lag_after_a_burst(page: Any, handle: Any) -> float:
    """From the last of 40 key presses, sent without a pause, to the last repaint."""
    handle.focus()
    for key in (["ArrowLeft"] * 4 + ["ArrowRight"] * 4) * 5:
        page.keyboard.press(key)
    page.wait_for_timeout(4000)
    return page.evaluate("paints.at(-1) - keys.at(-1)")


def in_the_browser() -> None:
    header(
        "Explorer", "Key to repaint (ms)", "With `interact` (ms)", "Ratio", "Lag after a burst (ms)"
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(folder) as (address, token),
        browser_page(device_scale_factor=2) as page,
    ):
        page.goto(f"{address}/?token={token}")
        wait_for_kernel(page)
        page.evaluate(WATCH)
        for name in "scores_and_temperature", "both_losses", "decision_regions":
            results = []
            for kind, source in {"ours": OURS, "interact": INTERACT}.items():
                file = f"{name}_{kind}.ipynb"
                notebook = nbformat.read(min(Path(folder).glob("01*.ipynb")), 4)
                notebook.cells = [nbformat.v4.new_code_cell(source.format(name=name))]
                nbformat.write(notebook, Path(folder, file))
                command(page, "docmanager:open", path=file)
                wait_for_kernel(page)
                command(page, "notebook:run-all-cells")
                handle = page.locator(".noUi-handle:visible").first
                page.wait_for_timeout(2000)
                results.append((key_to_paint(page, handle), lag_after_a_burst(page, handle)))
            (ours, lag), (peer, _) = results
            row([f"`{name}`", f"{ours:.0f}", f"{peer:.0f}", f"{peer / ours:.1f}", f"{lag:.0f}"])


def on_the_site() -> None:
    firsts, repaints = [], []
    with serving_the_site() as address:
        for lesson in sorted(SITE.glob("notebooks/*.html")):
            with browser_page(device_scale_factor=2) as page:  # with nothing in its cache
                page.goto(f"{address}notebooks/{lesson.name}")
                page.evaluate("async () => { await MathJax.startup.promise }")
                page.evaluate(WATCH)
                for number, form in enumerate(page.locator(".explorer").all()):
                    handle = form.locator("[type=range]").first
                    page.evaluate("keys.length = paints.length = 0")
                    handle.press("ArrowLeft")
                    handle.press("ArrowRight")
                    form.locator("[role=status]:empty").wait_for(state="attached")
                    page.wait_for_timeout(200)
                    if number == 0:
                        firsts.append(page.evaluate("paints.at(-1) - keys[0]") / 1000)
                    repaints.append(key_to_paint(page, handle, pause=60))
    header("On the site", "Median", "Slowest")
    row(["First live frame of a page (s)", f"{median(firsts):.1f}", f"{max(firsts):.1f}"])
    row(["Key to repaint of an explorer (ms)", f"{median(repaints):.0f}", f"{max(repaints):.0f}"])


def main() -> None:
    subprocess.run(
        [sys.executable, ROOT / "scripts/build_site.py"], check=True, capture_output=True
    )
    in_the_kernel()
    in_the_browser()
    on_the_site()
