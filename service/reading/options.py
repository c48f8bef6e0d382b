"""What a client may say about a file, to settle what the file itself leaves open."""

import codecs

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, field_validator

from service.reading.column import DecimalMark
from service.reading.dates import strptime

HEAD_ROWS = 500
"""How many rows are looked at to find a file's layout."""


class FileOptions(BaseModel):
    """For any file, whether it is stored or scored."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    decimal: DecimalMark | None = None
    """The decimal mark, where the file does not show whether `1,234` is about one or about a thousand."""
    date_format: str | None = Field(None, min_length=1, max_length=100, examples=["%d/%m/%Y"])
    """A strftime format, where the file does not show whether the day or the month comes first."""
    encoding: str | None = Field(None, max_length=40, examples=["cp1250"])
    """The encoding of a text file that is not UTF-8, UTF-16 or Windows-1252."""
    separator: str | None = Field(None, pattern=r"^[\t !#-/:-@|~^]$", examples=[";"])
    """The character between the cells of a text file, where the wrong one was found."""
    header_row: int | None = Field(None, ge=0, le=HEAD_ROWS)
    """The row that names the columns, counted from 1, where the wrong one was found. 0 if none does."""
    sheet: str | None = None
    """The sheet of an Excel workbook. By default the largest."""

    @field_validator("date_format")
    @classmethod
    def _usable_format(cls, date_format: str | None) -> str | None:
        try:
            if date_format is None or ("%" in date_format and strptime(pl.Series(["?"]), date_format).len()):
                return date_format
        except pl.exceptions.PolarsError:
            pass
        raise ValueError("give a strftime format, such as %d/%m/%Y; in a URL, write each % as %25")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and b"    ".decode(encoding, "replace") and codecs.lookup(encoding).name
        except (LookupError, UnicodeError):
            raise ValueError("give the name of a text encoding, such as cp1250 or shift_jis") from None


class UploadOptions(FileOptions):
    """For a file whose column types are still to be found."""

    categorical: list[str] = []
    """Columns to read as levels, each spelling its own. Repeatable."""
    numeric: list[str] = []
    """Columns to read as numbers. Their other cells become missing, with a warning. Repeatable."""
    na: list[str] | None = None
    """Texts that mean a missing value, in place of the usual ones. An empty cell always does. Repeatable."""
