"""Sliders over the course's figures. End a cell with a call to show one."""

from typing import TYPE_CHECKING, Any

from .._lessons import lesson_functions
from .base import Explorer

globals().update(_functions := lesson_functions(__name__))
__all__ = ["Explorer", *sorted(_functions)]

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
