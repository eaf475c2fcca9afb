"""Run every benchmark, or those named. Exits 1 if a budget does not hold."""

import sys

from benchmarks.cases import ALL

cases = {case.__name__: case for case in ALL}
if unknown := set(sys.argv[1:]) - cases.keys():
    sys.exit(f"No benchmark is named {', '.join(unknown)}. There are: {', '.join(cases)}.")
print("| What | Measured | Baseline | Result | Budget | Peak memory |\n|---|--:|--:|--:|--:|--:|")
held = True
for name in sys.argv[1:] or cases:
    for row in cases[name]():
        print(row, flush=True)
        held &= row.holds
sys.exit(not held)
