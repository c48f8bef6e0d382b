"""Reads Parquet, whose columns are typed already."""

from pathlib import Path

import polars as pl

from service.reading.errors import MalformedTable
from service.reading.options import FileOptions
from service.reading.table import Table, Wanted, check_shape, check_unpacked

CELL_BYTES = 4  # that a cell is counted as, against the limit: a constant column takes no room in the file


def read_parquet(path: Path, options: FileOptions, wanted: Wanted) -> Table:
    try:
        source = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        schema = source.collect_schema()
        places, dtypes = wanted.locate(schema.names()), schema.dtypes()
        rows = source.select(pl.len()).collect().item()
        check_shape(rows, len(places))
        check_unpacked(CELL_BYTES * rows * len(places))
        nested = [name for name, at in places.items() if dtypes[at].is_nested() or dtypes[at] == pl.Binary]
        plain = {name: at for name, at in places.items() if name not in nested}
        frame = source.select(
            _plain(pl.nth(at), dtypes[at]).alias(str(at)) for at in plain.values()
        ).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise MalformedTable("The Parquet file is damaged or cut short. Write it again.") from None
    table = Table(dict(zip(plain, frame, strict=True)), rows, options)
    table.leave_out(nested, wanted)
    return table


def _plain(cells: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """As the same table's CSV file would be read."""
    if isinstance(dtype, pl.Duration):
        return cells.dt.total_seconds(fractional=True)
    if dtype in (pl.Float32, pl.Float16) or dtype.is_decimal():
        return cells.cast(pl.String).cast(pl.Float64)  # 0.1, not 0.10000000149
    if dtype.is_numeric() or dtype.base_type() in (pl.Date, pl.Datetime):
        return cells
    return cells.cast(pl.String)
