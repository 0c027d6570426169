"""Exact probabilistic dynamic epistemic logic."""
