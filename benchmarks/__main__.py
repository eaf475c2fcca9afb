"""Run every benchmark, or those named. Exits 1 if a budget does not hold.

A benchmark is a function that yields rows, listed in the `ALL` of a module in this folder.
"""

import importlib
import pkgutil
import sys

import benchmarks

names = [found.name for found in pkgutil.iter_modules(benchmarks.__path__)]
modules = [importlib.import_module(f"benchmarks.{name}") for name in names if name != "__main__"]
cases = {case.__name__: case for module in modules for case in getattr(module, "ALL", ())}
if unknown := set(sys.argv[1:]) - cases.keys():
    sys.exit(f"No benchmark is named {', '.join(unknown)}. There are: {', '.join(cases)}.")
print("| What | Measured | Baseline | Result | Budget | Peak memory |\n|---|--:|--:|--:|--:|--:|")
held = True
for name in sys.argv[1:] or cases:
    for row in cases[name]():
        print(row, flush=True)
        held &= row.holds
sys.exit(not held)
