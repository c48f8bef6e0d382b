"""Reads one sheet of an Excel workbook."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

import fastexcel
import polars as pl

from service.reading.errors import EmptyTable, MalformedTable, UnsupportedFormat, listed, quote
from service.reading.layout import blank_rows, find_layout, select, trim
from service.reading.options import HEAD_ROWS, FileOptions
from service.reading.table import Table, Wanted, check_shape, check_unpacked
from service.settings import MIB

CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]{1,3})([0-9]{1,10})"[^>]*(?<!/)>')


def read_excel(path: Path, options: FileOptions, wanted: Wanted) -> Table:
    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        name, grid = _choose_sheet(book, options.sheet)
    except (
        fastexcel.FastExcelError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        OSError,
        ValueError,
        pl.exceptions.PanicException,
    ):
        raise MalformedTable(
            "The file is no readable Excel workbook: it is damaged, has a password, or is another kind of "
            "document. Save it again as .xlsx or CSV."
        ) from None
    layout = find_layout(grid.head(HEAD_ROWS + 1).fill_null("").rows(), options.header_row)
    table = Table(grid[layout.start :].to_dict(), grid.height - layout.start, options)
    table.lines = pl.int_range(layout.start + 1, grid.height + 1, eager=True)
    if not options.sheet and (others := [other for other in book.sheet_names if other != name]):
        table.warn("other_sheets", f"Read the sheet {quote(name)}. For {listed(others)}, pass sheet=.")
    trim(table, layout, blank_rows(table))
    return select(table, layout, wanted)


def _check_size(path: Path) -> None:
    """The library holds the whole rectangle around a sheet's cells, however few they are."""
    with zipfile.ZipFile(path) as archive:
        if not any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
            raise UnsupportedFormat(
                "The file is a zip archive, but no .xlsx workbook. Send the table itself."
            )
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if "worksheets/" in name:
                with archive.open(name) as sheet:
                    rows, columns = _extent(sheet)
                check_shape(rows, columns)
                check_unpacked(8 * rows * columns)


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    rows, columns, rest = 0, 0, b""
    while block := sheet.read(MIB):
        places, rest = CELL.findall(rest + block), block[-200:]
        rows = max([rows, *map(int, {row for _, row in places})])
        for letters in {letters for letters, _ in places}:
            columns = max(columns, sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1])))
    return rows, columns


def _choose_sheet(book: fastexcel.ExcelReader, sheet: str | None) -> tuple[str, pl.DataFrame]:
    """By default the visible sheet with the most cells, since notes and summaries often come first."""
    if sheet is not None and sheet not in book.sheet_names:
        raise EmptyTable(f"The workbook has no sheet {quote(sheet)}. It has {listed(book.sheet_names)}.")
    names = [sheet] if sheet else book.sheet_names
    sheets = (book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names)
    chosen = max(sheets, key=lambda each: (each.visible == "visible", each.height * each.width))
    if not chosen.height:
        raise EmptyTable(f"The sheet {quote(chosen.name)} is empty.")
    numbers = book.load_sheet(chosen.name, header_row=None, skip_rows=0, dtypes="float")
    pairs = zip(pl.DataFrame(chosen), pl.DataFrame(numbers), strict=True)
    return chosen.name, pl.DataFrame([_exact(text, number) for text, number in pairs])


def _exact(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """The library rounds a number to nine decimals when it gives it as text."""
    rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(rounded, text) if rounded.any() else text
