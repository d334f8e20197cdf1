"""Splitpoint divides linear algebra between CPU and GPU, and measures what that gains."""

from ._version import version as __version__

__all__ = ["__version__"]
