"""Logs on standard error: a JSON object a line, or plain text on a terminal."""

import json
import logging
import sys
import traceback
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

from service.settings import settings

# The ids of the request or job at hand, which every line carries.
context: ContextVar[Mapping[str, object]] = ContextVar("context", default=MappingProxyType({}))


def _trace(error: BaseException | None) -> list[str]:
    """Where an exception arose and its type, but not its message, which may quote a user's data."""
    if error is None:
        return []
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    return [*_trace(error.__cause__), *places, type(error).__name__]


class _Formatter(logging.Formatter):
    """A line's own fields are passed as `extra={"fields": {...}}`."""

    terminal = sys.stderr.isatty()

    def format(self, record: logging.LogRecord) -> str:
        time, message = datetime.fromtimestamp(record.created, UTC), record.getMessage()
        fields = {**context.get(), **getattr(record, "fields", {})}
        if record.exc_info:
            fields["trace"] = _trace(record.exc_info[1])
        if self.terminal:
            pairs = (f"{name}={value!r}" for name, value in fields.items())
            return " ".join([f"{time:%H:%M:%S} {record.levelname:7} {message}", *pairs])
        head = {"time": time.isoformat(), "level": record.levelname, "logger": record.name}
        return json.dumps({**head, "pid": record.process, "message": message, **fields}, default=str)


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("dbos").addHandler(logging.NullHandler())  # or it adds a handler of its own
    for name in ("service", "engine"):
        logging.getLogger(name).setLevel(settings.log_level)
