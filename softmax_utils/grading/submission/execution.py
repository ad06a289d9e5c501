"""Run a notebook in a kernel of its own, with a time limit on each step."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat import NotebookNode
from nbformat.v4 import new_output, output_from_msg

from .. import cells
from ..kernel.hidden import seed_for
from . import sandbox

SECONDS = 45  # the handouts promise 30; the rest allows for a slower machine, and for being watched
TO_STOP = 10  # seconds for an interrupt to work
OUTPUTS, CHARACTERS = 30, 5000  # kept from each cell, and from each of its texts
TIMEOUT = "CellTimeoutError"
SELF_EXPLANATORY = TIMEOUT, "Borrowed", "InDoubt", "NameError", "NotImplementedError"
# Tests from version 0.1.0 import a copy of the grading code from their course folder.
OLD_IMPORT = re.compile(r"^(course = next\(folder.*\nsys.path.*\n)?import grading", re.MULTILINE)
SESSION = "__import__('importlib').import_module('softmax_utils.grading.kernel.session')"
# On a busy machine, NumPy's threads wait on each other until a right answer runs out of time.
ENVIRONMENT = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class NotGraded(Exception):
    """A submission has no score, for the reason given."""


@dataclass(frozen=True)
class Conditions:
    """What a notebook runs under. The defaults suit students who check their own."""

    seconds: float = SECONDS
    seed: bytes = b""
    references: str = ""  # the file of right results, in a course folder of version 0.1.0
    hidden_from: Path | None = None  # a course folder; with one, the kernel runs in a sandbox


def execute(
    notebook: NotebookNode, folder: Path, conditions: Conditions, watch: bool = False
) -> None:
    """Fill in the outputs. A test keeps only its error, as nothing else bears on its score."""
    with _kernel(folder, conditions) as (manager, client):

        def run(call: str) -> list[NotebookNode]:
            return _run(manager, client, f"{SESSION}.{call}", conditions.seconds)

        sources = [cell.source for cell in notebook.cells if _is_work(cell)]
        if run(f"start({conditions.references!r}, {sources!r})"):
            raise NotGraded(f"the kernel could not load {conditions.references or 'the course'}")
        for cell in notebook.cells:
            if cells.is_test(cell):
                _test(cell, run, conditions.seed, watch)
                _explain(cell, run, notebook)
            elif cell.cell_type == "code":
                cell.outputs = run(f"work({cell.source!r})") if _is_work(cell) else []


def _test(
    cell: NotebookNode, run: Callable[[str], list[NotebookNode]], secret: bytes, watch: bool
) -> None:
    task = dict(cell.metadata.get("task", {}))
    seed = seed_for(task.get("function", ""), secret)
    cell.outputs = []
    for part in filter(str.strip, _parts(cell)):  # each gets the full time
        outputs = run(f"test({part!r}, {seed}, watch={watch}, **{task!r})")
        if errors := [out for out in outputs if out.output_type == "error"]:
            cell.outputs = errors[-1:]
            break


def _explain(
    cell: NotebookNode, run: Callable[[str], list[NotebookNode]], notebook: NotebookNode
) -> None:
    task, error = dict(cell.metadata.get("task", {})), cells.error_of(cell)
    if cells.HIDDEN in cell.source and task and error and error.ename not in SELF_EXPLANATORY:
        others = [c for c in notebook.cells if c is not cell and c.metadata.get("task") == task]
        hidden = ["\n".join(p for c in some for p in _parts(c)[1:]) for some in ([cell], others)]
        shown = run(f"explain(*{hidden!r}, **{task!r})")
        with suppress(LookupError, TypeError, ValueError):  # there is none, or the answer spoilt it
            found = json.loads(shown[-1]["data"]["text/plain"])
            texts = {key: str(found[key])[:CHARACTERS] for key in ("prose", "listing")}
            cell.metadata.explanation = texts | {"mistakes": list(map(str, found["mistakes"]))}


def _parts(test: NotebookNode) -> list[str]:
    """The example, then what is hidden."""
    return OLD_IMPORT.sub("from softmax_utils import grading", test.source).split(cells.HIDDEN)


def _is_work(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not cells.is_test(cell) and not cells.is_skipped(cell)


@contextmanager
def _kernel(
    folder: Path, conditions: Conditions
) -> Iterator[tuple[KernelManager, BlockingKernelClient]]:
    """This very Python, whichever kernels the user has installed."""
    specs = KernelSpecManager(kernel_dirs=[])
    manager = KernelManager(kernel_name="python3", kernel_spec_manager=specs)
    with tempfile.TemporaryDirectory() as private:
        if os.name == "posix":  # kernels that start together could pick the same TCP port
            manager.transport, manager.ip = "ipc", f"{private}/k"
        manager.connection_file, inherited = f"{private}/kernel.json", dict(os.environ)
        if (course := conditions.hidden_from) and (spec := manager.kernel_spec):
            mounts = [("--bind", folder), ("--bind", Path(private))]
            mounts += [("--ro-bind", Path(conditions.references))] * bool(conditions.references)
            spec.argv = [*sandbox.command(course, *mounts), sys.executable, *spec.argv[1:]]
            spec.interrupt_mode = "message"  # a signal would stop bubblewrap itself
            inherited = sandbox.environment()
        manager.start_kernel(
            cwd=folder,
            env=inherited | ENVIRONMENT | {"IPYTHONDIR": private},
            extra_arguments=["--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        client = manager.blocking_client()
        try:
            client.start_channels(hb=False)
            client.wait_for_ready(timeout=120)
            yield manager, client
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def _run(
    manager: KernelManager, client: BlockingKernelClient, code: str, seconds: float
) -> list[NotebookNode]:
    request = client.execute(code, store_history=False, allow_stdin=False, stop_on_error=False)
    outputs: list[NotebookNode] = []
    deadline, interrupted = time.monotonic() + seconds, False
    while True:
        if time.monotonic() > deadline:
            if interrupted:
                raise NotGraded("the code ran out of time, and could not be interrupted")
            manager.interrupt_kernel()
            deadline, interrupted = time.monotonic() + TO_STOP, True
        try:
            message = client.get_iopub_msg(timeout=0.5)
        except Empty:
            if not manager.is_alive():
                raise NotGraded("the code crashed the kernel") from None
            continue
        if message["parent_header"].get("msg_id") != request:
            continue
        if message["content"].get("execution_state") == "idle":
            break
        is_output = message["msg_type"] in ("stream", "display_data", "execute_result", "error")
        if is_output and len(outputs) < OUTPUTS:
            outputs.append(_inert(output_from_msg(message)))
    # The reply is the verdict, since a student's settings can silence an error's output.
    while (reply := client.get_shell_msg(timeout=TO_STOP))["parent_header"]["msg_id"] != request:
        pass
    if interrupted:
        outputs.append(_error(TIMEOUT, f"stopped after {seconds:g} seconds"))
    elif reply["content"]["status"] != "ok":
        failure = _error(reply["content"]["ename"], reply["content"]["evalue"][:CHARACTERS])
        outputs = [out for out in outputs if out.output_type != "error"] + [failure]
    return outputs


def _error(name: str, words: str) -> NotebookNode:
    return new_output("error", ename=name, evalue=words, traceback=[f"{name}: {words}"])


def _inert(output: NotebookNode) -> NotebookNode:
    """Text and pictures only: the marker's browser would run HTML."""
    if "text" in output:
        output.text = output.text[:CHARACTERS]
    if "data" in output:
        kinds = "text/plain", "image/png", "image/jpeg"
        output.data = {kind: output.data[kind] for kind in kinds if kind in output.data}
        output.metadata = {}
    return output
