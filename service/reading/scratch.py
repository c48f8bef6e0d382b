"""Temporary folders for files being read. Each is gone when its request ends, or else at the next start."""

import asyncio
import fcntl
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

PREFIX, FILE = "prunery-upload-", "upload"


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Raises if the folder is in use. The system frees the locks of a process that dies."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


@asynccontextmanager
async def scratch() -> AsyncIterator[Path]:
    """Where to write a file, in a folder of its own."""
    folder = Path(tempfile.mkdtemp(prefix=PREFIX))
    with _locked(folder):
        try:
            yield folder / FILE
        finally:
            await asyncio.to_thread(shutil.rmtree, folder)


def remove_abandoned() -> None:
    """What killed processes left. A folder without its file may be about to be locked."""
    for file in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/{FILE}"):
        with suppress(OSError), _locked(file.parent):
            shutil.rmtree(file.parent)
