"""What import-linter's contracts cannot see."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_the_package_that_imports_it():
    graph = grimp.build_graph("advisor", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # A cycle of any length raises CycleError, which names its modules.
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("advisor.kinds.ask.run") < order.index("advisor.kinds.ask")


def test_listing_the_commands_does_not_load_the_mcp_sdk():
    command = [sys.executable, "-X", "importtime", "-m", "advisor", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "advisor.setup.install.checks" in loaded
    assert "mcp" not in loaded
