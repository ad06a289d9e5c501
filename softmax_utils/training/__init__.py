"""The trainer that the appendix explains. Start reading at `loop.train`."""

from .history import DivergenceError
from .loop import train
from .model import Model

__all__ = ["DivergenceError", "Model", "train"]
