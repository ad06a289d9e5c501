"""What the site serves besides its pages: Python, NumPy, the package, the scripts and MathJax."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from softmax_utils.exercises import LESSONS

HERE = Path(__file__).parent
MODULES = HERE / "node_modules"
NUMPY = "numpy==2.6.0"  # pip takes the wheel for the ABI of the Pyodide in package.json
PYODIDE = ["pyodide.mjs", "pyodide-lock.json", "pyodide.asm.mjs"]
FETCHED = ["pyodide.asm.wasm", "python_stdlib.zip"]  # Pyodide fetches these, and imports the rest
MATHJAX = ["tex-svg.js", "LICENSE", "sre", "input", "a11y", "ui"]
MATHJAX_SETTINGS = {
    "loader": {"paths": {"fonts": "[mathjax]"}},  # by default they would come from another site
    "output": {"displayOverflow": "linebreak"},
    # Or a keyboard would stop at every formula. The menu and the explorer each have the setting.
    "options": {"menuOptions": {"settings": {"inTabOrder": False}}, "a11y": {"inTabOrder": False}},
}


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
    defined = f"--define:DOWNLOAD={download}", f"--define:COURSE={json.dumps(_course())}"
    npm("run", "bundle", "--", f"--outdir={static / 'js'}", *defined)
    for library in "@codemirror/view", "reveal.js", "minisearch", "stemmer":
        (licence,) = (MODULES / library).glob("[Ll][Ii][Cc]*")
        shutil.copy(licence, static / f"js/{library.strip('@').partition('/')[0]}-LICENSE")
    for name in "course.css", "favicon.svg":
        shutil.copy(HERE / name, static)


def _course() -> list[dict[str, object]]:
    names = sorted(path.stem for path in HERE.parent.glob("notebooks/[0-9]*.ipynb"))
    return [
        {"name": name, "exercises": [e.name for e in LESSONS.get(int(name[:2]), [])]}
        for name in names
    ]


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
