"""Spares a pure function of arrays a second call with the same arguments."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np


def remembering_last[Result](function: Callable[..., Result]) -> Callable[..., Result]:
    """Callers must not change the result."""
    last: tuple[list[Any], Result] | None = None

    @wraps(function)
    def remembered(*arguments: Any) -> Result:
        nonlocal last
        key = [
            (one.shape, one.dtype, one.tobytes()) if isinstance(one, np.ndarray) else one
            for one in arguments
        ]
        known = last  # Another thread may replace it.
        if known is None or known[0] != key:
            last = known = key, function(*arguments)
        return known[1]

    return remembered
