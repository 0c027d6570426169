"""How the memo programs print their answers."""

import sys
import time


def report(query):
    """Print the answer. With --compiled, time a second call, and print its seconds too."""
    print(query())
    if "--compiled" in sys.argv:
        start = time.perf_counter()
        query()
        print(time.perf_counter() - start)
