"""How the engine is compiled, and where the machine code is kept."""

import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def _hash_sources() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    install = f"{__file__} {sys.version} {numba.__version__}".encode()  # numba shares nothing across these.
    return hashlib.sha256(b"".join([install, *map(Path.read_bytes, sources)])).hexdigest()[:16]


# numba does not notice edits to a callee in another file, so each state of the sources has its own folder.
CACHE = Path(os.environ.get("PRUNERY_CACHE_DIR") or Path.home() / ".cache" / "prunery") / _hash_sources()
os.environ["NUMBA_CACHE_DIR"] = str(CACHE)
numba.core.config.reload_config()


def _compile(function: F, **options: Any) -> F:
    # Without numba's runtime, code counts no references and cannot allocate: Python owns every array.
    defaults = {"fastmath": False, "forceinline": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = numba.njit(error_model="numpy", _nrt=False, **defaults | options)(function)
    # Left alone, numba compiles a function once more for every constant that it is passed.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, names: template(tuple(map(numba.types.unliteral, args)), names)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compiled code that Python calls. It releases the GIL."""
    return _compile(function, cache=True, nogil=True, no_cpython_wrapper=False)


def routine(function: F) -> F:
    """Code that only compiled code calls."""
    return _compile(function)


def inline(function: F) -> F:
    """A routine that is copied into its callers, because a call would cost more than its work."""
    return _compile(function, forceinline=True)


def vectorised(function: F) -> F:
    """A routine that sees no NaN and whose sums may be reordered, so that its loops use SIMD."""
    return _compile(function, fastmath={"reassoc", "nsz", "nnan"})
