"""The trainer that lesson 06 builds. Start reading at `loop.train`."""

from .history import DivergenceError
from .loop import train
from .model import Model

__all__ = ["DivergenceError", "Model", "train"]
