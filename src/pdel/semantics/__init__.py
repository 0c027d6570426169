"""The type checker, and the meaning of each operator and statement."""
