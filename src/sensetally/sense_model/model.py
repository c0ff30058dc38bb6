"""The one object that is the model."""

import shutil
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from sensetally.corpus.stream import TextCorpus
from sensetally.corpus.usage_table import UsageTable, read_usages
from sensetally.encoder.prepare import Weights
from sensetally.encoder.runtime import Encoder, open_encoder
from sensetally.errors import (
    OptionError,
    ResourceError,
    SensetallyWarning,
    check_choice,
    needing_extra,
)
from sensetally.files.atomic import writing
from sensetally.files.cache import file_digest
from sensetally.inventory.inventory import Inventory, open_inventory
from sensetally.inventory.language_codes import language_name
from sensetally.inventory.locate import WORDNET
from sensetally.language.base import Language
from sensetally.language.registry import (
    check_dictionary_language,
    checked_code,
    default_dictionary,
    open_language,
)
from sensetally.plain_types import PathLike, Table
from sensetally.sense_model.calibration import Calibration
from sensetally.sense_model.card import (
    CARD,
    SIZES,
    WEIGHTS,
    Card,
    read_card,
    shipped_folder,
    untuned_calibration,
)
from sensetally.sense_model.pairs import NamedPairs
from sensetally.sense_model.sense_vectors import SenseVectors
from sensetally.sense_model.similarity import similarity_table
from sensetally.sense_model.tagging import TaggedUsage, Tagger
from sensetally.tally.manifest import DictionaryRecord, ModelRecord, Multiwords
from sensetally.usages.matcher import Matcher

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, repr=False)
class SenseModel:
    """A trained network together with a dictionary and a language.

    Load it once, and then tag and compare with it as often as you like, or give it to `learn`,
    `tag` or `similar` as their `model`. It can be pickled.

    Attributes:
        name: As it was given to `load`.
        lang: Its language's code.

    Examples:
        >>> model = sensetally.SenseModel.load("small")
        >>> [usage.lemma for usage in model.tag("The dog chased a cat.")]
        ['dog', 'chase', 'cat']
    """

    name: str
    inventory: Inventory
    lang: str
    unsupervised: bool
    multiwords: Multiwords
    names: bool
    wordnet: Inventory | None
    device: str | None

    @classmethod
    def load(
        cls,
        name: PathLike = "small",
        *,
        lang: str = "en",
        inventory: Table | None = None,
        unsupervised: bool = False,
        multiwords: Multiwords = "precise",
        names: bool = False,
        device: str | None = None,
    ) -> "SenseModel":
        """Loads a model, and fetches whatever it needs that is missing.

        Args:
            name: `small` or `large`; or a folder that `save` or training wrote; or the hub name or
                folder of a BERT-family encoder, which is used as it comes.
            lang: The language's ISO 639 code.
            inventory: The dictionary. By default it is the language's wordnet.
            unsupervised: Use a model that was trained on no sense-tagged corpus, and neither the
                dictionary's counts nor its order.
            multiwords: `broad` takes every match of an expression, with up to three words between
                its own, as the thesis's high-recall rule does.
            names: Count names too, where the dictionary lists them with a capital.
            device: Run the network through PyTorch on `cuda`, `mps` or another of its devices.
                It needs the `gpu` extra.

        Returns:
            The model.

        Raises:
            OptionError: The language is not known, or is not the dictionary's.
            InputError: The dictionary cannot be read.
            ResourceError: The model or the wordnet cannot be had.

        Examples:
            >>> sensetally.SenseModel.load("small", inventory="examples/dictionary.csv")
            <SenseModel small, for en, against dictionary.csv>
        """
        check_choice("--multiwords", multiwords, get_args(Multiwords))
        if device:
            with needing_extra("gpu", "--device"):
                from sensetally.encoder.device import check_device
            check_device(device)
        lang = checked_code(lang)
        if (
            name == "large"
            and not shipped_folder("large", lang, unsupervised=unsupervised).exists()
        ):
            message = (
                f"There is no large model for {language_name(lang)}, so the small one is used."
            )
            warnings.warn(message, SensetallyWarning, stacklevel=2)
            name = "small"
        opened = open_inventory(default_dictionary(lang) if inventory is None else inventory, lang)
        wordnet = _wordnet() if lang == "en" and not opened.is_wordnet else None
        model = _shared(str(name), opened, lang, unsupervised, multiwords, names, wordnet, device)
        if unsupervised and not model.card.is_unsupervised:
            raise OptionError(f"{name} was trained on sense-tagged text. Leave out --unsupervised.")
        check_dictionary_language(model.language, opened)
        for one in (model, model.tagger):
            one.encoder.weights.prepare()
        return model

    def tag(
        self, texts: str | Iterable[str] = (), *, usages: UsageTable | None = None
    ) -> list[TaggedUsage]:
        """Chooses a sense for each usage, in this process.

        Args:
            texts: A string, or several, in which every word of the dictionary is tagged.
            usages: A usage table, whose rows are tagged in place of `texts`.

        Returns:
            The usages, in the order of the input.

        Raises:
            InputError: The table is malformed, or the text is in another language.
            UnknownLemmaError: The dictionary lacks a lemma of the table.

        Examples:
            >>> model = sensetally.SenseModel.load()
            >>> model.tag("The bank raised its rates.")[0].sense
            'bank%1:14:00::'
        """
        tagger = Tagger(self, workers=1)
        if usages is not None:
            return list(tagger.usages(read_usages(usages)))
        return list(tagger.corpus(TextCorpus(texts, may_be_empty=True)))

    def similar(self, usages: UsageTable, *, pairs: NamedPairs | None = None) -> "pl.DataFrame":
        """Rates how alike two usages of a word are, in this process.

        Args:
            usages: A usage table.
            pairs: Pairs of its ids, or a table of them. By default, all pairs of each lemma.

        Returns:
            The columns `id1`, `id2` and `similarity`, which runs from 1 to 5.

        Raises:
            InputError: The table is malformed, or a pair names no usage.

        Examples:
            >>> rows = [
            ...     {"lemma": "bank", "pos": "n", "context": text, "start": 4, "end": 8}
            ...     for text in ("The bank lent it.", "The bank was muddy.")
            ... ]
            >>> sensetally.SenseModel.load().similar(rows).shape
            (1, 3)
        """
        return similarity_table(self, read_usages(usages), pairs, workers=1)

    def save(self, folder: PathLike) -> None:
        """Writes the weights and the card to a folder, from which `load` reads them.

        Args:
            folder: It must not exist yet.

        Raises:
            OptionError: The model is an encoder that is used as it comes.
            StorageError: The folder exists, or cannot be written.

        Examples:
            >>> sensetally.SenseModel.load("small").save("my-model")
        """
        if not self.is_tuned:
            raise OptionError(f"{self.name} is used as it comes, so there is nothing to save.")
        with writing(folder):
            shutil.copytree(self._folder, folder)

    def __repr__(self) -> str:
        return f"<SenseModel {self.name}, for {self.lang}, against {self.inventory.label}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, tuple(getattr(self, field.name) for field in fields(self))

    def against(self, inventory: Inventory) -> "SenseModel":
        return _shared(self.name, inventory, *self.__reduce__()[1][2:])

    @cached_property
    def is_tuned(self) -> bool:
        return self.name in SIZES or Path(self.name, CARD).is_file()

    @cached_property
    def _folder(self) -> Path:
        if self.is_tuned and self.name not in SIZES:
            return Path(self.name).resolve()
        size = self.name if self.is_tuned else "small"
        return shipped_folder(size, self.lang, unsupervised=self.unsupervised)

    @cached_property
    def card(self) -> Card:
        return read_card(self._folder)

    @cached_property
    def calibration(self) -> Calibration:
        fitted = self.card.calibration if self.is_tuned else untuned_calibration()
        return fitted.without_counts() if self.unsupervised else fitted

    @cached_property
    def tagger(self) -> "SenseModel":
        """The model that finds the usages. An encoder that is used as it comes cannot."""
        return self if self.is_tuned else _shared("small", *self.__reduce__()[1][1:])

    @cached_property
    def encoder(self) -> Encoder:
        tuned = Weights(self.card.base, self.card.revision, self._folder / WEIGHTS)
        return open_encoder(tuned if self.is_tuned else Weights(self.name), self.device)

    @cached_property
    def language(self) -> Language:
        return open_language(self.lang, self.inventory)

    @cached_property
    def matcher(self) -> Matcher:
        high_recall = self.multiwords == "broad"
        return Matcher(self.inventory, self.language, high_recall=high_recall, names=self.names)

    @cached_property
    def sense_vectors(self) -> SenseVectors:
        return SenseVectors(self.inventory, self.language, self.encoder, self.calibration)

    @cached_property
    def rivals(self) -> SenseVectors | None:
        """WordNet's senses, beside an English dictionary that is not a wordnet."""
        if self.wordnet is None:
            return None
        return SenseVectors(
            self.wordnet, open_language("en", self.wordnet), self.encoder, self.calibration
        )

    @property
    def encoder_seconds(self) -> float:
        """How long this process has spent in the networks."""
        return sum(one.seconds for one in {self.encoder, self.tagger.encoder})

    @property
    def record(self) -> ModelRecord:
        fingerprint = self.encoder.weights.fingerprint
        if self.name in SIZES:
            return ModelRecord(self.name, fingerprint)
        path = str(Path(self.name).resolve()) if Path(self.name).is_dir() else None
        return ModelRecord("custom", fingerprint, self.name, path)

    @property
    def dictionary_record(self) -> DictionaryRecord:
        inventory, origin = self.inventory, self.inventory.origin
        file = Path(origin.location)
        return DictionaryRecord(
            inventory.label,
            origin.given or origin.name,
            inventory.unedited.fingerprint,
            origin.location if origin.given else None,
            inventory.english_glosses,
            (origin.encoding, file_digest(file)) if origin.encoding and file.is_file() else None,
        )


@lru_cache(maxsize=4)
def _shared(*values: Any) -> SenseModel:
    """A process opens each model once, however often it is loaded or unpickled."""
    return SenseModel(*values)


def _wordnet() -> Inventory | None:
    try:
        return open_inventory(WORDNET)
    except ResourceError as error:
        message = f"Without WordNet's senses as rivals, `other` is less sure. {error}"
        warnings.warn(message, SensetallyWarning, stacklevel=3)
        return None
