"""The process behind `harness.in_process`: prints the answers, then the seconds that they took."""

import json
import sys
import time
from importlib import import_module

if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    module, name, arguments = sys.argv[1:]
    work = getattr(import_module(module), name)(*json.loads(arguments))
    start = time.perf_counter()
    answers = work()
    seconds = time.perf_counter() - start
    for answer in answers:
        print(json.dumps(answer, default=str) if isinstance(answer, list | tuple) else answer)
    print(seconds)
