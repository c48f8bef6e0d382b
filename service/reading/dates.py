"""Dates and times as people write them, read to float64 microseconds since 1970 UTC."""

import re

import polars as pl

from service.reading.column import SECOND

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "%d/%m/%Y", "%m/%d/%Y", "%y-%m-%d"
OVER_TWELVE = r"(?:1[3-9]|2\d|3[01])"
ORDER_PROOFS = {
    DAY_FIRST: rf"^\s*{OVER_TWELVE}(?:/\d\d?/\d\d|-\d\d?-\d{{4}})",
    MONTH_FIRST: rf"^\s*\d\d?(?:/{OVER_TWELVE}/\d\d|-{OVER_TWELVE}-\d{{4}})",
}

# How the day may be written once its punctuation has become dashes, by the shape that it must then have.
LAYOUTS = {
    r"^\d{4}-\d\d?-\d\d?$": "%Y-%m-%d",
    r"^\d\d?-[a-z]+-\d{4}$": "%d-%B-%Y",
    r"^\d\d?-[a-z]+-\d\d$": "%d-%B-%y",
    r"^[a-z]+-\d\d?-\d{4}$": "%B-%d-%Y",
    r"^\d{4}-[a-z]+-\d\d?$": "%Y-%B-%d",
    r"^(?:19|20)\d\d-\d\d$": "%Y-%m",
}
YEAR_LAST = {r"^\d\d?-\d\d?-\d{4}$": "-%Y", r"^\d\d?-\d\d?-\d\d$": "-%y"}
MACHINE_FORMATS = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.fZ")

WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE_LIKE = re.compile(rf"(?i)\d+[-/.]\d+[-/.]\d|^\d{{4}}[-/]\d\d$|{MONTH}[a-z]*[-/., ]*\d\d?")
VERSION = r"^(?:\d+\.\d+|\d\.\d+\.\d\d|\d+\.\d\.\d\d)$"
TIME = (
    r"(?i)(?:T|,?\s+)(?<hour>\d\d?):(?<minute>[0-5]\d)(?::(?<second>[0-5]\d)(?:[.,](?<fraction>\d+))?)?"
    r"\s?(?<half>[ap]m)? ?(?:Z|UTC|GMT)?(?:(?<sign>[+-])(?<zone_hour>\d\d):?(?<zone_minute>\d\d)?)?$"
)


def parse_dates(text: pl.Series, date_format: str | None) -> pl.Series:
    """Reads stripped text; null where it is no date. `01/02/2024` is read only in the format's order."""
    first = text.drop_nulls().head(1)
    formats = [date_format] if date_format and date_format not in (DAY_FIRST, MONTH_FIRST) else []
    if first.str.contains(r"^\d{4}-").any() and not formats:
        formats = [each for each in MACHINE_FORMATS if not strptime(first, each).has_nulls()]
    if not formats:
        return _parse_parts(text, date_format)
    values = strptime(text, formats[0])
    # %Y also takes a year of two digits, for one in the first century.
    unread = values.is_null() | (values < -60e15)
    return _parse_parts(text.set(~unread, None), date_format).zip_with(unread, values)


def strptime(text: pl.Series, date_format: str) -> pl.Series:
    return microseconds(text.str.to_datetime(date_format, time_unit="us", strict=False))


def microseconds(dates: pl.Series) -> pl.Series:
    """Of a Date or Datetime column. A time with no zone is taken as UTC."""
    return dates.dt.epoch("us").cast(pl.Float64)


def _parse_parts(text: pl.Series, date_format: str | None) -> pl.Series:
    """Reads the day and the time of each distinct text."""
    if text.null_count() == len(text):
        return text.cast(pl.Float64)
    layouts = dict(LAYOUTS)
    if order := re.match(r"(%d)\W(%m)|(%m)\W(%d)", date_format or ""):
        start = "-".join(filter(None, order.groups()))
        layouts |= {shape: start + year for shape, year in YEAR_LAST.items()}
    distinct = text.drop_nulls().unique()
    day = _day(distinct)
    values = distinct.clear(len(distinct)).cast(pl.Float64)
    for shape, layout in layouts.items():
        if (fits := day.str.contains(shape)).any():
            values = strptime(day, layout).zip_with(fits, values)
    return text.replace_strict(distinct, values + _time(distinct), default=None, return_dtype=pl.Float64)


def _day(text: pl.Series) -> pl.Series:
    day = text.str.replace(TIME, "").str.to_lowercase().str.replace(f"{WEEKDAY}|{VERSION}", "")
    day = day.str.replace(r"(\d)(?:st|nd|rd|th)\b", "$1").str.replace(r"sept\b", "sep")
    day = day.str.replace(r"^(\d\d?)([a-z]{3})(\d+)$", "$1-$2-$3").str.replace_all(r"[-/.,\s]+", "-")
    return day.str.replace(r"^[a-z]+-\d{4}$", "1-$0")


def _time(text: pl.Series) -> pl.Series:
    """Microseconds from the day's start to the time in UTC; 0 without a time."""

    def part(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)

    afternoon = pl.col("half").str.to_lowercase() == "pm"
    hour = (part("hour") % 12 + 12 * afternoon).fill_null(part("hour"))
    sign = pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    minutes = hour * 60 + part("minute") - sign * (part("zone_hour") * 60 + part("zone_minute"))
    fraction = pl.col("fraction").str.head(6).str.pad_end(6, "0").cast(pl.Float64, strict=False).fill_null(0)
    time = pl.when(part("hour") < 24).then((minutes * 60 + part("second")) * SECOND + fraction)
    return text.str.extract_groups(TIME).struct.unnest().select(time).to_series()
