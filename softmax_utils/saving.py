"""The save hook, for those who start JupyterLab themselves."""

from .launcher.save_hook import before_save

__all__ = ["before_save"]
