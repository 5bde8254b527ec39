"""The `grounding` command. Commands import the library when they run, so --help is quick."""

import typer

from grounding.cli.calibrate import calibrate
from grounding.cli.check import check
from grounding.cli.common import reporting_errors
from grounding.cli.ingest import ingest
from grounding.cli.search import search
from grounding.cli.status import status
from grounding.cli.verify import verify
from grounding.cli.withdraw import reinstate, withdraw

app = typer.Typer(
    help="Ingest approved leaflets, search them through the relevance gate, and verify answers. "
    "Exit status: 0 fine, 1 ran and found a problem, 2 could not run.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (check, ingest, search, calibrate, verify, withdraw, reinstate, status):
    app.command()(reporting_errors(command))
