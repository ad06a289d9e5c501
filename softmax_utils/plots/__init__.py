"""The course's figures, one module for each lesson. Arrays in, matplotlib figure out."""

from typing import TYPE_CHECKING, Any

from .._lessons import lesson_functions

globals().update(_functions := lesson_functions(__name__))
__all__ = sorted(_functions)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
