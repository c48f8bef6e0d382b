"""Reads any supported file to a Table. The content decides the format: names and media types often lie."""

import gzip
import re
import shutil
import zlib
from collections.abc import Callable

import chardet

from service.reading.delimited import read_delimited
from service.reading.errors import EmptyTable, MalformedTable, UnsupportedFormat
from service.reading.excel import read_excel
from service.reading.options import FileOptions
from service.reading.parquet import read_parquet
from service.reading.records import read_records
from service.reading.spool import Spool
from service.reading.table import Table, Wanted, check_unpacked
from service.settings import MIB

FORMATS = "Send CSV, TSV, Parquet, JSON records, JSON Lines or Excel, plain or gzipped."

# A table has too little prose to tell one 8-bit encoding from another: left to choose among all, detectors
# take Tromsø for Baltic and 5 µg for Korean. The others are for `encoding=`.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
ENCODING_SAMPLE = 16 * MIB

Reader = Callable[[Spool, FileOptions, Wanted], Table]
BINARY_READERS: dict[bytes, Reader] = {
    b"PAR1\x15": read_parquet,
    b"PK\x03\x04": read_excel,
    b"\xd0\xcf\x11\xe0": read_excel,
}
JSON = re.compile(r'\s*+((//|/\*|#|```).*\s++){0,20}(\[\s*(\]\s*$|[\[{])|\{\s*["}])')
MARKUP = re.compile(r"(?i)\s*(<\?xml|<!doctype|<html|<table|\{\\rtf)")


def read_file(spool: Spool, options: FileOptions, wanted: Wanted) -> Table:
    if spool.read(2) == b"\x1f\x8b":
        spool = _gunzip(spool)
    start = spool.read(8)
    readers = (reader for signature, reader in BINARY_READERS.items() if start.startswith(signature))
    return next(readers, _read_text)(spool, options, wanted)


def _gunzip(spool: Spool) -> Spool:
    unpacked = spool.another()
    try:
        with gzip.GzipFile(fileobj=spool.rewound(), mode="rb") as source, unpacked.binary() as target:
            while block := source.read(MIB):
                check_unpacked(target.tell() + len(block))
                target.write(block)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise MalformedTable(f"The gzip file is damaged or cut short ({error}). Compress it again.") from None
    return unpacked


def _read_text(spool: Spool, options: FileOptions, wanted: Wanted) -> Table:
    encoding = options.encoding or _encoding(spool)
    try:
        spool = spool if encoding in ("ascii", "utf-8") else _as_utf8(spool, encoding)
        with spool.text() as file:
            start = file.read(MIB)
        table = _text_reader(start)(spool, options, wanted)
    except UnicodeError:
        raise MalformedTable(
            f"The file is not all in {'utf-8' if encoding == 'ascii' else encoding}. Save it as UTF-8, or "
            "name its encoding, as in encoding=cp1252 or encoding=shift_jis."
        ) from None
    if encoding == "windows-1252" and not options.encoding:
        table.warn(
            "encoding_assumed",
            "The file is not UTF-8 and was read as Windows-1252. If letters look wrong, name its encoding, "
            "as in encoding=cp1250.",
        )
    return table


def _encoding(spool: Spool) -> str:
    sample = spool.read(ENCODING_SAMPLE)
    found = chardet.detect(sample, max_bytes=ENCODING_SAMPLE, include_encodings=ENCODINGS)
    if not found["encoding"]:
        raise UnsupportedFormat(
            f"The file is {found['mime_type']}, not a table. {FORMATS} If it is text, pass encoding=utf-8."
        )
    return found["encoding"].lower()


def _as_utf8(spool: Spool, encoding: str) -> Spool:
    recoded = spool.another()
    with spool.text(encoding) as source, recoded.text("utf-8", newline="") as target:
        shutil.copyfileobj(source, target, MIB)
    return recoded


def _text_reader(start: str) -> Reader:
    if not start.strip():
        raise EmptyTable("The file is empty. With curl, send a file as --data-binary @FILE.")
    if MARKUP.match(start):
        raise UnsupportedFormat(f"The file is a web page or a document, not a table. {FORMATS}")
    return read_records if JSON.match(start) else read_delimited
