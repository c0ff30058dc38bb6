"""How large a sample a run takes of each lemma."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sensetally.inventory.inventory import Inventory
from sensetally.methods.protocol import Method
from sensetally.methods.registry import method_of
from sensetally.plain_types import Array
from sensetally.tally.manifest import Settings

_CANDIDATES_A_USAGE = 4
_CHECKED_FOR_ONE_SENSE = 25
_SENTENCES_READ_FOR_ALL, _ENOUGH_FOR_SHARES, _ENOUGH_FOR_ONE_SENSE = 30_000, 40, 5
_EVERY_USAGE = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Plan:
    settings: Settings
    lemmas: Sequence[int] | None = None

    @property
    def method(self) -> Method:
        return method_of(self.settings)

    def quotas(self, inventory: Inventory) -> Array:
        """How many usages to keep for each lemma."""
        wanted = np.zeros(len(inventory.lemmas), bool)
        wanted[slice(None) if self.lemmas is None else list(self.lemmas)] = True
        return np.where(wanted, self.settings.max_usages or _EVERY_USAGE, 0)

    def needs(self, inventory: Inventory, lemmas: Array, counts: Array, sentences: float) -> Array:
        """The same for some strata, once their `counts` of candidates are known.

        The sentences of lowest priority each serve many lemmas, and are all read. A later one
        serves only a rare word or two, so it is read only for a word that has few usages yet.
        """
        quotas: Array = self.quotas(inventory)[lemmas]
        if self.settings.is_thinned:
            is_ambiguous = np.array(inventory.sense_counts)[lemmas] != 1
            fewest = np.where(is_ambiguous, _ENOUGH_FOR_SHARES, _ENOUGH_FOR_ONE_SENSE)
            early = np.ceil(counts * _SENTENCES_READ_FOR_ALL / max(sentences, 1)).astype(int)
            quotas = np.minimum(quotas, np.maximum(fewest, early))
        return quotas

    def candidate_limits(self, inventory: Inventory) -> Array:
        """How many of a corpus's matches to keep for each lemma."""
        quotas = self.quotas(inventory)
        whole = np.not_equal(inventory.sense_counts, 1)
        whole |= self.lemmas is not None or not self.method.scores_each_usage
        return np.where(whole, quotas * _CANDIDATES_A_USAGE, (quotas > 0) * _CHECKED_FOR_ONE_SENSE)
