"""Child processes that never outlive their parent, however it ends."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence


def spawn(module: str, *arguments: str, pass_fds: Sequence[int] = ()) -> subprocess.Popen[bytes]:
    """Run a module that calls `exit_with_parent`. Its standard input is a pipe that only we hold."""
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=pass_fds)


def exit_with_parent(how: signal.Signals, pipe: int = 0) -> None:
    """Send this process a signal as soon as the pipe's other end is closed."""

    def watch() -> None:
        os.read(pipe, 1)
        os.kill(os.getpid(), how)

    threading.Thread(target=watch, name="parent", daemon=True).start()
