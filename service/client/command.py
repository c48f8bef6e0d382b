"""The arguments of `prunery train`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer


def _pairs(settings: list[str] | None) -> list[tuple[str, str]]:
    if bad := [setting for setting in settings or () if "=" not in setting]:
        raise typer.BadParameter(f"{bad[0]!r} is not of the form NAME=VALUE.")
    return [(name, value) for name, _, value in (setting.partition("=") for setting in settings or ())]


def _json_or_text(value: str) -> object:
    try:
        return json.loads(value)
    except ValueError:
        return value


def train(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The table, with a header row.")],
    target: Annotated[str, typer.Option(help="The column to predict.")],
    url: Annotated[str, typer.Option(envvar="PRUNERY_URL", help="The service.")] = "http://127.0.0.1:8000",
    key: Annotated[
        str | None, typer.Option(envvar="PRUNERY_API_KEY", help="If the service has keys.")
    ] = None,
    task: Annotated[str | None, typer.Option(help="classification or regression.")] = None,
    max_leaves: Annotated[int | None, typer.Option(help="The most leaves for the chosen tree.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(help="A column to leave out. Repeatable.")] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Any option of a job, such as algorithm=c4.5. Repeatable."),
    ] = None,
    read: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Any option of an upload, such as decimal=,. Repeatable."),
    ] = None,
) -> None:
    """Upload a table to a running service, train on it, and print the path, the variants and the tree."""
    from service.client.session import Failed, train_and_print

    named = {"target": target, "task": task, "max_leaves": max_leaves, "exclude": exclude}
    request = {name: _json_or_text(value) for name, value in _pairs(option)}
    request |= {name: value for name, value in named.items() if value is not None}
    try:
        train_and_print(url, file, request, key=key, reading=_pairs(read))
    except Failed as failure:
        sys.exit(str(failure))
