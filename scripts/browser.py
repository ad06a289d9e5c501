"""Drive real JupyterLab, or the built site, in Chromium. For tests, benchmarks and scripts."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
SITE = ROOT / "build/site"
FRAME = "svg[role=img][aria-label]"


@contextmanager
def browser_page(**options: Any) -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        options.setdefault("viewport", {"width": 1300, "height": 950})
        yield browser.new_context(**options).new_page()
        browser.close()


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving_the_site() -> Iterator[str]:
    """Yields the built site's address, which has a sub-path, as on GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=SITE.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
        server.shutdown()


@contextmanager
def jupyterlab(folder: str | Path, configuration: str = "") -> Iterator[tuple[str, str]]:
    """Yields the server's address and its token. `configuration` is the user's own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    with tempfile.TemporaryDirectory() as home:
        Path(home, "jupyter_lab_config.py").write_text(
            "c.LabApp.expose_app_in_browser = True\n"
            "c.LabApp.news_url = None\n"
            "c.LabApp.extension_manager = 'readonly'\n"
            "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
        )
        Path(home, "jupyter_server_config.py").write_text(configuration)
        settings = {"JUPYTER_CONFIG_DIR": home, "JUPYTER_TOKEN": token}
        command = [sys.executable, "-c", "from softmax_utils.launcher import main; main()"]
        command += ["--port", str(port), "--allow-root", str(folder), "--no-browser"]
        server = subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL)
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}", token
        finally:
            server.terminate()
            server.wait(30)


def command(page: Any, name: str, **arguments: Any) -> None:
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def wait_for_kernel(page: Any) -> None:
    idle = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    page.wait_for_function(f"window.jupyterapp && {idle}", timeout=120_000)


def scroll_to(page: Any, text: str) -> Any:
    """Show the cell that holds this text. JupyterLab only lays out the cells in view."""
    page.evaluate(
        """async text => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const holdsText = cell => cell.model.sharedModel.source.includes(text);
            await notebook.scrollToItem(notebook.widgets.findIndex(holdsText), "start");
        }""",
        text,
    )
    return page.locator(".jp-CodeCell", has_text=text).first
