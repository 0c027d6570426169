"""One clause for each operator. Importing this registers them all with the evaluator."""

from pdel.semantics.clauses import arithmetic, collections, dynamic, functions, logic, modal, names

__all__ = ["arithmetic", "collections", "dynamic", "functions", "logic", "modal", "names"]
