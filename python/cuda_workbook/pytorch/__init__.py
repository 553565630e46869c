"""PyTorch extensions on the simulator: see docs/pytorch.md."""

from .loading import load, load_inline
from .tensors import on_host

__all__ = ["load", "load_inline", "on_host"]
