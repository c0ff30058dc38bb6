"""What a family of models learns from, gathered once and kept beside the checkpoints."""

import gc
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sensetally.inventory.inventory import no_garbage_collection
from sensetally.plain_types import Span
from training.items import Entries, Item, Lesson


@dataclass
class Material:
    entries: Entries
    sources: dict[str, list[Lesson]]
    aside: dict[str, list[Item]]
    """Never trained on."""
    patterns: dict[tuple[int, int], str] = field(default_factory=dict)
    """By entry and sense."""
    translations: list[tuple[str, str]] = field(default_factory=list)
    equivalents: list[tuple[Span, Span]] = field(default_factory=list)
    """Sentences, and usages, each beside its like in English."""

    def extended(self, more: "Material") -> "Material":
        """The labels of `more` must number its entries after these."""
        entries = Entries([*self.entries, *more.entries])
        sources, aside = self.sources | more.sources, self.aside | more.aside
        return Material(entries, sources, aside, self.patterns, more.translations, more.equivalents)


def cached(path: Path, gather: Callable[[], Material]) -> Material:
    with no_garbage_collection():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(gather()))
        material = pickle.loads(path.read_bytes())
        gc.freeze()  # Or it would walk through millions of labels, again and again.
    return material
