"""The type of every figure."""

from ..drawing.pictures.picture import Picture

__all__ = ["Picture"]
