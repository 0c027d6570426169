"""The grammars of the files that pdel reads."""
