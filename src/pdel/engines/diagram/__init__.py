"""Worlds as settings of bits, and sets of them as binary decision diagrams."""

from pdel.engines.diagram.interrupts import interruptibly
from pdel.engines.diagram.space import DiagramSpace

__all__ = ["DiagramSpace", "interruptibly"]
