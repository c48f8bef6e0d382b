"""Temporary files without names: the system frees them even if the process is killed."""

import io
import tempfile
from contextlib import ExitStack
from typing import BinaryIO, TextIO


class Spool:
    """Its handles share one position, so use one at a time. Each starts at the first byte."""

    def __init__(self, lifetime: ExitStack) -> None:
        self._lifetime = lifetime
        self._file = lifetime.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115

    def another(self) -> "Spool":
        """An empty one that lives as long."""
        return Spool(self._lifetime)

    def rewound(self) -> BinaryIO:
        """The file itself, for a library that maps it into memory. Do not close it."""
        self._file.seek(0)
        return self._file

    def binary(self) -> BinaryIO:
        return open(self.rewound().fileno(), "r+b", closefd=False)

    def text(self, encoding: str = "utf-8-sig", newline: str | None = None) -> TextIO:
        return io.TextIOWrapper(self.binary(), encoding, newline=newline)

    def read(self, size: int = -1) -> bytes:
        with self.binary() as file:
            return file.read(size)
