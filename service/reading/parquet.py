"""Reads Parquet, whose columns are typed already."""

import polars as pl

from service.reading.errors import MalformedTable
from service.reading.options import FileOptions
from service.reading.spool import Spool
from service.reading.table import Table, Wanted, check_shape, check_unpacked, is_text, plain

CELL_BYTES = 4  # that a cell is counted as, against the limit: a constant column takes no room in the file


def read_parquet(spool: Spool, options: FileOptions, wanted: Wanted) -> Table:
    try:
        source = pl.scan_parquet(spool.rewound())
        schema = source.collect_schema()
        places, dtypes = wanted.locate(schema.names()), schema.dtypes()
        rows = source.select(pl.len()).collect().item()
        check_shape(rows, len(places))
        check_unpacked(CELL_BYTES * rows * len(places))
        nested = [name for name, at in places.items() if dtypes[at].is_nested() or dtypes[at] == pl.Binary]
        flat = {name: at for name, at in places.items() if name not in nested}
        frame = source.select(plain(pl.nth(at), dtypes[at]).alias(str(at)) for at in flat.values()).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise MalformedTable("The Parquet file is damaged or cut short. Write it again.") from None
    check_unpacked(sum(int(cells.str.len_bytes().cast(pl.Int64).sum()) for cells in frame if is_text(cells)))
    table = Table(dict(zip(flat, frame, strict=True)), rows, options)
    table.leave_out(nested, wanted)
    return table
