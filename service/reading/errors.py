"""What can be wrong with a table or a cell. Each detail names the place and the remedy."""

from service.errors import ApiError


class UnsupportedFormat(ApiError):
    status = 415
    code = "unsupported_format"


class UploadTooLarge(ApiError):
    status = 413
    code = "upload_too_large"


class MalformedTable(ApiError):
    status = 422
    code = "malformed_table"


class EmptyTable(ApiError):
    status = 422
    code = "empty_table"


class TooManyColumns(ApiError):
    status = 422
    code = "too_many_columns"


class RepeatedColumn(ApiError):
    status = 422
    code = "repeated_column"


class AbsentColumn(ApiError):
    status = 422
    code = "absent_column"


class BadCell(ApiError):
    status = 422
    code = "bad_cell"


class Ambiguous(ApiError):
    status = 422
    code = "ambiguous_values"


def quote(text: object) -> str:
    """A user's name or cell, fit for a message: short, and with control characters escaped."""
    whole = str(text)
    return repr(whole if len(whole) <= 60 else whole[:57] + "...")


def listed(texts: list[str]) -> str:
    more = f" and {len(texts) - 5} more" if len(texts) > 5 else ""
    return ", ".join(map(quote, texts[:5])) + more
