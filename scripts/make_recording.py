"""Record an explorer in JupyterLab for the README. Needs Playwright and Chromium."""

import tempfile
from io import BytesIO

from PIL import Image

from scripts.browser import (
    FRAME,
    ROOT,
    browser_page,
    command,
    jupyterlab,
    scroll_to,
    wait_for_kernel,
)

LEFT, RIGHT = "ArrowLeft", "ArrowRight"
# (slider, key, presses in each frame, frames)
MOVES = [
    (3, LEFT, 1, 6),
    (3, RIGHT, 1, 12),
    (3, LEFT, 1, 6),
    (0, LEFT, 5, 7),
    (0, RIGHT, 5, 13),
    (0, LEFT, 5, 6),
]

with (
    tempfile.TemporaryDirectory() as folder,
    jupyterlab(folder) as (address, token),
    browser_page() as page,
):
    page.goto(f"{address}/?token={token}")
    wait_for_kernel(page)
    command(page, "notebook:run-all-cells")
    cell = scroll_to(page, "explorers.scores_and_temperature()")
    cell.locator(FRAME).wait_for()
    frames = []
    for slider, key, presses, count in MOVES:
        for _ in range(count):
            for _ in range(presses):
                cell.locator(".noUi-handle").nth(slider).press(key)
            page.wait_for_timeout(200)
            frame = Image.open(BytesIO(cell.locator(".widget-vbox").screenshot()))
            frames.append(frame.convert("RGB"))
frames[0].save(ROOT / "docs/explorer.png")  # for readers who ask for reduced motion
frames[0].save(
    ROOT / "docs/explorer.gif", save_all=True, append_images=frames[1:], duration=160, loop=0
)
