"""What the site serves besides its pages: Python, NumPy, the package, the scripts and MathJax."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
MODULES = HERE / "node_modules"
NUMPY = "numpy==2.6.0"  # pip takes the wheel for the ABI of the Pyodide in package.json
PYODIDE = ["pyodide.mjs", "pyodide-lock.json", "pyodide.asm.mjs"]
FETCHED = ["pyodide.asm.wasm", "python_stdlib.zip"]  # Pyodide fetches these, and imports the rest
MATHJAX = ["tex-svg.js", "LICENSE", "sre", "input", "a11y", "ui"]


def npm(*arguments: str) -> None:
    program = shutil.which("npm") or sys.exit("npm is not installed; the site's scripts need it")
    subprocess.run([program, "--silent", *arguments], cwd=HERE, check=True)


def assemble(static: Path) -> None:
    npm("ci", "--no-audit", "--no-fund", "--prefer-offline")
    _copy(MODULES / "mathjax", MATHJAX, static / "mathjax")
    _copy(MODULES / "@mathjax/mathjax-newcm-font", ["svg"], static / "mathjax/mathjax-newcm-font")
    python = static / "python"
    _copy(MODULES / "pyodide", PYODIDE + FETCHED, python)
    archives = [_numpy(python), _package(python / "course.zip")]
    size = sum(file.stat().st_size for file in [*archives, *(python / name for name in FETCHED)])
    download = json.dumps({"archives": [archive.name for archive in archives], "bytes": size})
    npm("run", "bundle", "--", f"--outdir={static / 'js'}", f"--define:DOWNLOAD={download}")
    shutil.copy(MODULES / "@codemirror/view/LICENSE", static / "js/CodeMirror-LICENSE")
    shutil.copy(HERE / "course.css", static)


def _copy(source: Path, names: list[str], target: Path) -> None:
    target.mkdir(parents=True)
    for name in names:
        (shutil.copytree if (source / name).is_dir() else shutil.copy)(source / name, target / name)


def _numpy(folder: Path) -> Path:
    info = json.loads((MODULES / "pyodide/pyodide-lock.json").read_bytes())["info"]
    platform = f"pyemscripten_{info['abi_version']}_wasm32"
    options = ["--only-binary=:all:", "--python-version", info["python"], "--platform", platform]
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(folder)]
    subprocess.run([*download, "--disable-pip-version-check", *options, NUMPY], check=True)
    return next(folder.glob("numpy-*.whl"))


def _package(file: Path) -> Path:
    """The package's code as it stands, without its data or the grading, which has an answer key."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for source in sorted(HERE.parent.glob("softmax_utils/**/*.py")):
            if "grading" not in (name := source.relative_to(HERE.parent)).parts:
                archive.write(source, name)
        archive.write(HERE / "in_browser.py", "in_browser.py")
    return file
