"""dice.pdel in memo. Usage: memo_dice.py N"""

import importlib
import sys
import tempfile
from pathlib import Path

from timing import report

n = int(sys.argv[1])
a_sees, b_sees = range(n // 2), range(n // 2 - 1, n - 1)
roll = ", ".join(f"w: chooses(d{i} in D, wpp=1)" for i in range(n))
b_looks = ", ".join(f"b: observes [w.d{i}] is w.d{i}" for i in b_sees)
total = " + ".join(f"w.d{i}" for i in range(n))
# memo reads its models from source files. A must observe before she models B, or memo 1.3.3 crashes.
source = [
    "from memo import memo",
    "import jax.numpy as np",
    "D = np.arange(1, 7)",
    "@memo",
    f"def query[{', '.join(f'x{i}: D' for i in a_sees)}]():",
    f"    a: thinks[{roll}]",
    *(f"    a: observes [w.d{i}] is x{i}" for i in a_sees),
    f"    a: thinks[b: thinks[{roll}], {b_looks}]",
    f"    return a[Pr[b[Pr[{total} >= {(7 * n + 1) // 2}]] < 1/3]]",
]
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "dice_model.py").write_text("\n".join(source) + "\n")
    sys.path.insert(0, folder)
    model = importlib.import_module("dice_model")
    report(lambda: float(model.query().mean()))
