"""Parses the rows of standard CSV a few MB at a time: polars would keep a whole file in memory.

Reading every cell as text and typing it afterwards takes three times as long as letting polars parse plain
numbers, and twice the memory. So columns that start with plain numbers are parsed at once, and read as text
only if a later cell turns out to be something else.
"""

import codecs
from collections.abc import Iterator, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from service.reading.spool import Spool
from service.reading.threads import in_order
from service.settings import MIB

Types = Sequence[pl.DataType]

PIECE, PIECE_A_COLUMN = 4 * MIB, 4096
CACHED = MIB // 8
FIRST_LINE = b"a\n"  # of each piece, or polars would take a cell such as x^2 for the start of zlib data
QUOTE, ZERO = b'"0'


class Source(NamedTuple):
    spool: Spool
    separator: str
    start: int  # rows before the data
    mark: str | None  # what else than an empty cell is missing among numbers

    def read(self, types: Types) -> pl.DataFrame:
        """Columns that do not hold to their numeric type come as text."""
        frames, misfits = [], set[str]()
        for result in in_order(partial(self._attempt, types), self._pieces(len(types))):
            if isinstance(result, set):
                misfits |= result
            elif not misfits:
                frames.append(result)
        if misfits:
            types = [pl.String() if str(at) in misfits else dtype for at, dtype in enumerate(types)]
            frames.clear()
            frames += in_order(lambda piece: self._scan(piece, types).collect(), self._pieces(len(types)))
        return pl.concat(frames)

    def texts(self, columns: int) -> Iterator[pl.DataFrame]:
        return (self._scan(piece, [pl.String()] * columns).collect() for piece in self._pieces(columns))

    def separators(self) -> int:
        """How many there are under the header, in cells too."""
        return sum(_count(piece, ord(self.separator)) for piece in self._pieces(1))

    def _pieces(self, columns: int) -> Iterator[bytes]:
        size = max(PIECE, PIECE_A_COLUMN * columns)
        with self.spool.binary() as file:
            file.seek(3 * (file.read(3) == codecs.BOM_UTF8))
            for _ in range(self.start):
                _rest_of_row(file, b"")
            yield b"".join((FIRST_LINE, block := file.read(size), *_rest_of_row(file, block)))
            while block := file.read(size):
                yield b"".join((FIRST_LINE, block, *_rest_of_row(file, block)))

    def _scan(self, piece: bytes, types: Types) -> pl.LazyFrame:
        schema = {str(position): dtype for position, dtype in enumerate(types)}
        marks = {name: self.mark for name, dtype in schema.items() if self.mark and dtype.is_numeric()}
        return pl.scan_csv(
            piece,
            separator=self.separator,
            has_header=False,
            skip_rows=1,
            schema=schema,
            null_values=marks or None,
            missing_columns="insert",
        )

    def _attempt(self, types: Types, piece: bytes) -> pl.DataFrame | set[str]:
        """The piece's rows, or else the columns whose types do not hold in it."""
        try:
            frame = self._scan(piece, types).collect()
        except pl.exceptions.ComputeError:
            if misfits := self._misfits(piece, types, range(len(types))):
                return misfits
            raise
        integers = [position for position, dtype in enumerate(types) if dtype.is_integer()]
        if integers and self._has_leading_zeros(piece):
            return self._misfits(piece, types, integers) or frame
        return frame

    def _misfits(self, piece: bytes, types: Types, doubtful: Sequence[int]) -> set[str]:
        def misfit(position: int) -> pl.Expr:
            cell, dtype = pl.col(str(position)), types[position]
            unread = cell.cast(dtype, strict=False).is_null() & ~cell.is_in(["", self.mark or ""])
            code = cell.str.starts_with("0") & (cell != "0") if dtype.is_integer() else pl.lit(False)
            return (cell.is_not_null() & (unread | code)).any()

        checks = [misfit(position) for position in doubtful if types[position].is_numeric()]
        results = self._scan(piece, [pl.String()] * len(types)).select(checks).collect()
        return {result.name for result in results if result[0]}

    def _has_leading_zeros(self, piece: bytes) -> bool:
        """Whether any cell may be a code such as 007, which polars parses as 7."""
        for block in _blocks(piece, overlap=2):
            before = block[:-2]
            starts = (before == ord(self.separator)) | (before == ord("\n")) | (before == QUOTE)
            if (starts & (block[1:-1] == ZERO) & (block[2:] - np.uint8(ZERO) < 10)).any():
                return True
        return False


def _rest_of_row(file: BinaryIO, begun: bytes) -> list[bytes]:
    """The lines up to the next line end outside quotes."""
    quotes, lines = _count(begun, QUOTE) if QUOTE in begun else 0, []
    for line in file:
        lines.append(line)
        if (quotes := quotes + line.count(QUOTE)) % 2 == 0:
            break
    return lines


def _blocks(data: bytes, overlap: int = 0) -> Iterator[NDArray[np.uint8]]:
    array = np.frombuffer(data, np.uint8)
    return (array[start : start + CACHED + overlap] for start in range(0, len(data), CACHED))


def _count(data: bytes, byte: int) -> int:
    """Several times faster than `bytes.count`."""
    return sum(int(np.count_nonzero(block == byte)) for block in _blocks(data))
