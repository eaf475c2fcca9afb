"""The options that `run-advisor` and the `advisor` commands share, whatever the kind."""

from pathlib import Path

import click

from advisor.core.records import TIERS
from advisor.kinds.options import single

tier = single("--tier", "TIER", "standard (the default) or specialist.", common=TIERS)
preset = single("--preset", "NAME", "A preset from advisor.toml.")
dry_run = click.option("--dry-run", is_flag=True, help="Show what would be sent; send nothing.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
sessions_dir = click.option(
    "--sessions-dir",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Where the host keeps its transcripts.",
)
