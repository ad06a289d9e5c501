"""Find each lesson's modules, so that adding a lesson changes no list."""

from importlib import import_module
from inspect import isfunction
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

RECORDS = ".softmax-tutorial"  # in a learner's folder: the lessons handed out, and their progress


def lesson_modules(package: str) -> dict[int, ModuleType]:
    """The modules ``lesson01``, ``lesson02`` and so on of a package, by number."""
    names = sorted(module.name for module in iter_modules(import_module(package).__path__))
    return {
        int(name.removeprefix("lesson")): import_module(f"{package}.{name}")
        for name in names
        if name.startswith("lesson") and name.removeprefix("lesson").isdigit()
    }


def lesson_functions(package: str) -> dict[str, Any]:
    """The public functions that those modules and the appendix's define."""
    functions: dict[str, Any] = {}
    for module in [*lesson_modules(package).values(), import_module(f"{package}.appendix")]:
        for name, value in vars(module).items():
            is_own = isfunction(value) and value.__module__ == module.__name__
            if is_own and name[0] != "_" and functions.setdefault(name, value) is not value:
                raise ImportError(f"two lessons in {package} define {name}")
    return functions
