"""How a text file separates and quotes its cells."""

import csv
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

import clevercsv

from service.reading.errors import MalformedTable
from service.reading.spool import Spool

SEPARATORS = [",", ";", "\t", "|"]
SNIFFED_LINES, SNIFFED_WIDTH, SNIFFED_CHARACTERS = 100, 500, 8000
END = "\x03end\x03"

csv.field_size_limit(2**31 - 1)
_sniffing = threading.Lock()  # the sniffer changes a global limit as it works


class Dialect(NamedTuple):
    separator: str
    quote: str | None = '"'
    escape: str | None = None
    standard: bool = True  # as RFC 4180 has it, but for the separator and the line ends


def sniff(start: str, separator: str | None) -> Dialect:
    """`start` is the first whole lines of the file."""
    if stated := re.match(r'"?sep=([,;\t|])"?\s*\n', start):  # Excel's hint, later skipped as a title
        separator = separator or stated[1]
    sample = _sample(start)
    candidates = [separator] if separator else _candidates(sample)
    with _sniffing:
        found = clevercsv.Detector().detect(sample, delimiters=candidates)
    separator = separator or (found and found.delimiter) or candidates[0]
    if found and found.quotechar == "'" and '"' not in sample:
        return Dialect(separator, "'", found.escapechar or None, standard=False)
    edge = re.escape(separator)
    if '"' not in re.sub(rf'(?<![^\n\r{edge}])"[^"]*+(?:""[^"]*+)*+(?:"(?![^\n\r{edge}])|$)', "", start):
        return Dialect(separator, standard=not re.search(r"\r[^\n]", start) and separator != " ")
    unquoted = found and not found.quotechar and '"' in sample and separator == "\t"
    escape = "\\" if found and found.escapechar == "\\" else None
    return Dialect(separator, None if unquoted else '"', escape, standard=False)


def _candidates(sample: str) -> list[str]:
    """The sniffer counts the header as one row among many, but a separator that it lacks is no rival."""
    lines = re.sub(r'"[^"]*"', "x", sample).strip().split("\n")
    return [each for each in SEPARATORS if all(each in line for line in lines)] or SEPARATORS


def _sample(start: str) -> str:
    """The sniffer's time grows faster than its input."""
    lines = re.split(r"[\r\n]+", start, maxsplit=SNIFFED_LINES)[:SNIFFED_LINES]
    sample = "\n".join(line[:SNIFFED_WIDTH].replace("\0", "") for line in lines)
    return sample if len(sample) <= SNIFFED_CHARACTERS else sample[:SNIFFED_CHARACTERS].rpartition("\n")[0]


@contextmanager
def rows_of(spool: Spool, dialect: Dialect) -> Iterator[Iterator[list[str]]]:
    """The file's rows one by one: slow, but each with the cells that it really has."""
    with spool.text(newline="") as file:
        reader = csv.reader(
            chain(file, [END]),
            delimiter=dialect.separator,
            quotechar=dialect.quote,
            quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
            escapechar=dialect.escape,
            skipinitialspace=not dialect.standard,
        )
        yield _until_end(reader)


def _until_end(reader: Iterator[list[str]]) -> Iterator[list[str]]:
    for number, row in enumerate(reader, 1):
        if row and row[-1].endswith(END):
            if row[-1] != END:
                raise MalformedTable(
                    f"Row {number} opens a quote that is never closed. Close it, or remove it."
                )
            return
        yield row


def standardise(spool: Spool, dialect: Dialect) -> Spool:
    """The same rows as RFC 4180 writes them, which is all that polars reads."""
    standard = spool.another()
    with rows_of(spool, dialect) as rows, standard.text(newline="") as file:
        csv.writer(file, delimiter=dialect.separator).writerows(rows)
    return standard
