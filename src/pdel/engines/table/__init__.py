"""The table engine: worlds are the rows of numpy arrays."""

from pdel.engines.table.space import TableSpace

__all__ = ["TableSpace"]
