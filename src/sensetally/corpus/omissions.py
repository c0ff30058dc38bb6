"""What was passed over in reading a corpus, so that the user hears of it once."""

import warnings
from collections import Counter
from collections.abc import Callable

from sensetally.errors import SensetallyWarning

type Note = Callable[[str, int], None]
"""Takes what was done, as in `Left out pages with no text`, and to how many."""
_FILES_SHOWN = 3


class Omissions:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = {}

    def add(self, where: str, what: str, count: int) -> None:
        if count:
            self._counts.setdefault(what, Counter())[where] += count

    def warn(self) -> None:
        for what, counts in self._counts.items():
            more = len(counts) - _FILES_SHOWN
            files = ", ".join(list(counts)[:_FILES_SHOWN]) + f" and {more:,} more" * (more > 0)
            warnings.warn(f"{what}: {counts.total():,} ({files}).", SensetallyWarning, stacklevel=2)
        self._counts.clear()
