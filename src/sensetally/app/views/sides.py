"""The tallies that stand side by side, and their groups."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from sensetally.app.views.plain import View
from sensetally.tally.tally import Tally

_NUMBER = re.compile(r"\d+")
_FEWEST_FOR_A_LINE = 3


class Side(View):
    name: str
    corpus: str
    dictionary: str
    is_calibrated: bool
    groups: list[str] = []
    grouped_by: str | None = None
    places: list[int] | None = None
    """Of groups that have an order, such as years: where each stands on an axis."""


def with_short_names(tallies: Mapping[str, Tally]) -> dict[str, Tally]:
    return dict(zip(short_names(list(tallies)), tallies.values(), strict=True))


def short_names(paths: Sequence[str]) -> list[str]:
    """As few of each path's last parts as tell it from the others."""
    each = [PurePath(os.path.abspath(path)).parts for path in paths]  # noqa: PTH100
    endings = Counter(own[-size:] for own in each for size in range(1, len(own) + 1))

    def short(path: str, own: tuple[str, ...]) -> str:
        sizes = (size for size in range(1, len(own)) if endings[own[-size:]] == 1)
        return "/".join(own[-size:]) if (size := next(sizes, 0)) else path

    return list(map(short, paths, each, strict=True))


def group_names(tally: Tally) -> dict[str, str]:
    """What the pages call each group."""
    if tally.manifest.settings.group_by != "file":
        return {name: name for name in tally.groups}
    return dict(zip(tally.groups, short_names(tally.groups), strict=True))


def describe_side(name: str, tally: Tally) -> Side:
    manifest = tally.manifest
    words = f"{manifest.corpus.words:,} words"
    return Side(
        name,
        f"{words} of {manifest.source}" if manifest.source else words,
        manifest.inventory.label,
        manifest.calibration.is_checked,
        list(group_names(tally).values()),
        manifest.settings.group_by,
        _places(tally.groups),
    )


def _places(groups: Sequence[str]) -> list[int] | None:
    """Groups have an order if their names differ only in their numbers."""
    if len(groups) < _FEWEST_FOR_A_LINE or len({_NUMBER.sub("0", name) for name in groups}) > 1:
        return None
    columns = zip(*(_NUMBER.findall(name) for name in groups), strict=True)
    varying = [[int(text[:15]) for text in own] for own in columns if len(set(own)) > 1]
    is_axis = len(varying) == 1 and len(set(varying[0])) == len(groups)
    return varying[0] if is_axis else list(range(len(groups)))
