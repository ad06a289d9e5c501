"""A folder for each lesson, with its figures, explorers and exercises. They are found by name."""

from importlib import import_module
from inspect import isfunction
from pathlib import Path
from types import ModuleType
from typing import Any


def modules(part: str) -> dict[str, ModuleType]:
    """Each folder's "figures", "explorers" or "exercises", by the folder's name."""
    folders = sorted(file.parent.name for file in Path(__file__).parent.glob(f"*/{part}.py"))
    return {folder: import_module(f"{__name__}.{folder}.{part}") for folder in folders}


def functions(part: str) -> dict[str, Any]:
    """The public functions that those modules define."""
    found: dict[str, Any] = {}
    for module in modules(part).values():
        for name, value in vars(module).items():
            is_own = isfunction(value) and value.__module__ == module.__name__
            if is_own and name[0] != "_" and found.setdefault(name, value) is not value:
                raise ImportError(f"two lessons' {part} define {name}")
    return found
