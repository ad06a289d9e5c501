"""Sliders over the course's figures. End a cell with a call to show one."""

from typing import TYPE_CHECKING, Any

from .drawing.sliders.explorer import Explorer
from .lessons import functions

globals().update(_functions := functions("explorers"))
__all__ = ["Explorer", *sorted(_functions)]

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
