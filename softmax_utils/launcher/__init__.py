"""The softmax-tutorial command."""

from .command import main

__all__ = ["main"]
