"""Reads one sheet of an Excel workbook."""

import re
import zipfile
import zlib
from typing import IO

import fastexcel
import polars as pl

from service.reading.errors import EmptyTable, MalformedTable, UnsupportedFormat, listed, quote
from service.reading.layout import blank_rows, find_layout, select, trim
from service.reading.options import HEAD_ROWS, FileOptions
from service.reading.spool import Spool
from service.reading.table import Table, Wanted, check_shape, check_unpacked, is_text, plain
from service.settings import MIB

CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]{1,3})([0-9]{1,10})"[^>]*(?<!/)>')


DAMAGE = (
    *(fastexcel.FastExcelError, pl.exceptions.PanicException, zipfile.BadZipFile, zlib.error),
    *(EOFError, OSError, RuntimeError, ValueError),  # how zipfile reports other damage, and passwords
)


def read_excel(spool: Spool, options: FileOptions, wanted: Wanted) -> Table:
    try:
        if zipfile.is_zipfile(spool.rewound()):
            _check_size(spool)
        book = fastexcel.read_excel(spool.read())
        sheet = _choose_sheet(book, options.sheet)
        head = pl.DataFrame(sheet).fill_null("").rows() if sheet.height else []
        layout = find_layout(head, options.header_row)
        cells = _cells(book, sheet.name, layout.start)
    except DAMAGE:
        raise MalformedTable(
            "The file is no readable Excel workbook: it is damaged, has a password, or is another kind of "
            "document. Save it again as .xlsx or CSV."
        ) from None
    table = Table(cells.to_dict(), cells.height, options)
    table.head = cells.head(HEAD_ROWS).select(pl.col(pl.String).fill_null("")).rows()
    table.lines = pl.int_range(layout.start + 1, layout.start + table.rows + 1, eager=True)
    if not options.sheet and (others := [name for name in book.sheet_names if name != sheet.name]):
        table.warn("other_sheets", f"Read the sheet {quote(sheet.name)}. For {listed(others)}, pass sheet=.")
    trim(table, layout, blank_rows(table))
    return select(table, layout, wanted)


def _check_size(spool: Spool) -> None:
    """The library holds the whole rectangle around a sheet's cells, however few they are."""
    with zipfile.ZipFile(spool.rewound()) as archive:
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


def _choose_sheet(book: fastexcel.ExcelReader, name: str | None) -> fastexcel.ExcelSheet:
    """Its first rows, as text. By default the largest visible sheet: notes and summaries often come first."""
    if name is not None and name not in book.sheet_names:
        raise EmptyTable(f"The workbook has no sheet {quote(name)}. It has {listed(book.sheet_names)}.")
    sheets = (
        book.load_sheet(each, header_row=None, skip_rows=0, n_rows=HEAD_ROWS + 1, dtypes="string")
        for each in ([name] if name else book.sheet_names)
    )
    return max(sheets, key=lambda sheet: (sheet.visible == "visible", sheet.total_height * sheet.width))


def _cells(book: fastexcel.ExcelReader, name: str, start: int) -> pl.DataFrame:
    """A column is typed if all of its cells are of one kind, and else text."""
    sheet = book.load_sheet(name, header_row=None, skip_rows=start, schema_sample_rows=None)
    frame = pl.DataFrame(sheet)
    frame = frame.select(plain(pl.col(column), dtype) for column, dtype in frame.schema.items())
    if rounded := [cells.name for cells in frame if _may_be_rounded(cells)]:
        numbers = pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=start, dtypes="float"))
        frame = frame.with_columns(_exact(frame[column], numbers[column]) for column in rounded)
    return frame


def _may_be_rounded(cells: pl.Series) -> bool:
    """Among texts, the library gives a number to nine decimals."""
    return is_text(cells) and cells.str.contains(r"^-?\d+\.\d+$|^-?0$").any()


def _exact(text: pl.Series, numbers: pl.Series) -> pl.Series:
    rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(rounded, text)
