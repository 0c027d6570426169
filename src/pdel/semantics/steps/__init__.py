"""One clause for each statement. Importing this registers them all."""

from pdel.semantics.steps import choices, control, declarations, draws, information, queries

__all__ = ["choices", "control", "declarations", "draws", "information", "queries"]
