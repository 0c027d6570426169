"""The files of the field: problems in `.POMDP` and `.dpomdp`, and machines in JSON."""
