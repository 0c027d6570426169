"""Numbers, distributions, undefined values and errors."""
