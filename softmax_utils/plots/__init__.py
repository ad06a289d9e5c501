"""The course's figures. Arrays in, matplotlib figure out."""

from typing import TYPE_CHECKING, Any

from ..drawing.pictures.picture import own_style
from ..lessons import functions

_functions = {name: own_style(figure) for name, figure in functions("figures").items()}
globals().update(_functions)
__all__ = sorted(_functions)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
