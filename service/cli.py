"""The `prunery` command. Each subcommand imports what it needs, so none waits for another's libraries."""

import sys
from typing import Annotated

import typer
from pydantic import ValidationError

from service.access import is_loopback
from service.client.command import train

app = typer.Typer(
    help="Turn a table into one small decision tree, and serve it. Settings are PRUNERY_* variables.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _load_settings() -> None:
    try:
        from service import logs
    except ValidationError as invalid:
        sys.exit("\n".join(f"PRUNERY_{str(bad['loc'][0]).upper()}: {bad['msg']}" for bad in invalid.errors()))
    logs.configure()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs PRUNERY_API_KEYS.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    processes: Annotated[int, typer.Option(min=1, help="How many processes answer requests.")] = 1,
    worker: Annotated[bool, typer.Option(help="Also run a worker, in a process of its own.")] = True,
    demo: Annotated[bool, typer.Option("--demo", help="Also train on a bundled table.")] = False,
) -> None:
    """Migrate the database, then run the API and a worker."""
    _load_settings()
    from service import server
    from service.settings import settings

    if not settings.api_keys and not is_loopback(host):
        sys.exit(f"Anyone who can reach {host} could use the service. Set PRUNERY_API_KEYS first.")
    server.serve(host, port, processes, worker=worker, demo=demo)


@app.command("worker")
def work() -> None:
    """Run a worker alone. It needs only the database."""
    _load_settings()
    from service.worker.start import run_worker

    run_worker()


@app.command()
def migrate() -> None:
    """Bring the database up to date, and exit."""
    _load_settings()
    import migrations

    migrations.migrate()


app.command()(train)
