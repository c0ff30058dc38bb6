"""How loops that NumPy cannot express are compiled: once, into the cache folder."""

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, cast

from numba import config, njit
from numba.core.caching import FunctionCache

from sensetally.files.cache import cache_folder

inlined = njit(inline="always")


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    dispatcher = njit(fastmath=True, error_model="numpy", nogil=True)(function)
    # Numba would write beside this file. The setting is put back for the program's other code.
    theirs = config.CACHE_DIR
    config.CACHE_DIR = theirs or str(cache_folder() / "compiled")
    try:
        with suppress(RuntimeError):  # With nowhere to write, each process compiles for itself.
            dispatcher._cache = _MendingCache(function)
    finally:
        config.CACHE_DIR = theirs
    return cast(Function, dispatcher)


class _MendingCache(FunctionCache):
    """What `cache=True` gives, but a file that was cut short is compiled again."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except EOFError, UnpicklingError:
            self.flush()
            return None
