"""The command line, the REPL, and the notebook and pytest hooks."""
