"""Numba's compiler, set up alike for every kernel. Importing this loads Numba."""

import atexit
from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core.compiler_lock import global_compiler_lock

# LLVM crashes if the process ends while a thread compiles, as in a new install's warm-up.
atexit.register(global_compiler_lock.acquire)


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator. Machine code is kept on disk for the next start, if there is anywhere to."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(function, cache=True, nogil=True, **options)
        except RuntimeError:  # neither the package's folder nor the user's can be written
            return njit(function, nogil=True, **options)

    return decorate
