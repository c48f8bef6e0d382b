"""What `prunery train` prints."""

from rich import box
from rich.console import Console
from rich.table import Table

from service.client.connection import Json

METRICS = {"brier": "Brier score", "error": "error rate or mean cost", "mse": "mean squared error"}


def print_dataset(console: Console, dataset: Json) -> None:
    console.print(f"{dataset['name']}: {dataset['rows']:,} rows, {len(dataset['columns']):,} columns")
    print_warnings(console, dataset["warnings"])


def print_warnings(console: Console, warnings: list[Json]) -> None:
    for warning in warnings:
        console.print(f"Warning: {warning['message']}", style="yellow")


def print_path(console: Console, path: Json) -> None:
    steps, total = path["steps"], path["steps"][-1]["step"] + 1
    part = f", {len(steps)} of {total:,} steps" if len(steps) < total else ""
    console.print(f"\nPruning path ({path['risk']} risk{part})", style="bold")
    console.print(_table(steps[::-1], ["step", "leaves", "alpha", "cp", "train_risk", "cv_loss", "cv_se"]))


def print_variants(console: Console, model: Json) -> None:
    chosen = model["chosen"]["subtree"]
    rows = [row | {"name": row["name"] + " *" * (row["name"] == chosen)} for row in model["variants"]]
    console.print(f"\nVariants (the loss is the {METRICS[model['metric']]})", style="bold")
    console.print(_table(rows, ["name", "leaves", "depth", "train_loss", "cv_loss", "cv_se", "cv_error"]))


def print_choice(console: Console, chosen: Json, tree: str) -> None:
    console.print(f"\nChosen: {chosen['subtree']}", style="bold")
    console.print(f"{chosen['reason']}\n\n{tree}", end="")


def _table(rows: list[Json], fields: list[str]) -> Table:
    """A field that no row has, such as `cv_loss` without folds, gets no column."""
    fields = [field for field in fields if any(row[field] is not None for row in rows)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for field in fields:
        table.add_column(field, justify="left" if field == "name" else "right", overflow="fold")
    for row in rows:
        table.add_row(*(_cell(row[field]) for field in fields))
    return table


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if 1000 <= value < 1e9 else f"{value:#.4g}" if value else "0"
    return "" if value is None else str(value)
