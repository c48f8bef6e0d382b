"""Errors that clients see. Each resource declares subclasses; `service.web.problems` makes the replies."""

from typing import ClassVar


class ApiError(Exception):
    """`detail` names the field, row or column at fault, and the remedy. `code` never changes."""

    status: ClassVar[int] = 500
    code: ClassVar[str] = "internal_error"
    headers: tuple[tuple[str, str], ...] = ()

    def __init__(self, detail: str) -> None:
        super().__init__(detail)
        self.detail = detail


class Forbidden(ApiError):
    status = 403
    code = "forbidden"


class NotFound(ApiError):
    status = 404
    code = "not_found"


class Conflict(ApiError):
    status = 409
    code = "conflict"


class TooLarge(ApiError):
    status = 413
    code = "too_large"


class Invalid(ApiError):
    status = 422
    code = "invalid_request"
