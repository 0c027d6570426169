"""A slow, obvious evaluator of the exact part of the language, to hold the engines against.

It shares only the parser with pdel, and takes its input to be well typed.
"""
