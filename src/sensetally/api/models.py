"""Opens the model that a call's options, or a tally, ask for."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import get_args

from sensetally.api.arguments import find_recorded, inventory_of, language_of
from sensetally.api.options import ModelOptions, Size, given
from sensetally.errors import OptionError, check_choice, listing
from sensetally.learning.realign import realign
from sensetally.learning.revise import with_the_same_edits
from sensetally.plain_types import Lemma, Progress, Table
from sensetally.sense_model.card import SIZES, shipped_folder
from sensetally.sense_model.model import SenseModel
from sensetally.tally.edits import as_edited
from sensetally.tally.manifest import Settings
from sensetally.tally.pairing import share_dictionary
from sensetally.tally.tally import Tally
from sensetally.workers import Workers

MOST_LEMMAS_FOR_LARGE = 1000
_OF_A_MODEL = (
    "size",
    "encoder",
    "lang",
    "inventory",
    "unsupervised",
    "multiwords",
    "names",
    "device",
)
_MUST_MATCH: dict[str, Callable[[Settings], object]] = {
    "languages": lambda settings: settings.lang,
    "methods": lambda settings: settings.method,
    "rules for --multiwords": lambda settings: settings.multiwords,
    "rules for --names": lambda settings: settings.names,
    "rules for --align": lambda settings: settings.topics and settings.topics.align,
}
_log = logging.getLogger(__name__)


def open_model(
    options: ModelOptions, *, lemmas: int | None, tally: Tally | None = None
) -> SenseModel:
    """`lemmas` is how many are asked for, if that is to choose the size."""
    if isinstance(model := options.get("model"), SenseModel):
        if extra := given(options, *_OF_A_MODEL):
            raise OptionError(f"The model has its own {min(extra)}. Give that to SenseModel.load.")
        return model.against(as_edited(model.inventory, tally))
    size, encoder, lang = options.get("size") or "auto", options.get("encoder"), options.get("lang")
    check_choice("--size", size, get_args(Size))
    if encoder and size != "auto":
        raise OptionError("--encoder takes the place of --size. Give one or the other.")
    code = language_of(lang, tally)
    if size == "auto":
        large = shipped_folder("large", code, unsupervised=bool(options.get("unsupervised")))
        is_few = lemmas is not None and lemmas <= MOST_LEMMAS_FOR_LARGE
        size = "large" if is_few and large.exists() else "small"
    model = SenseModel.load(
        encoder or size,
        lang=code,
        inventory=inventory_of(options.get("inventory"), tally, lang),
        **given(options, "unsupervised", "multiwords", "names", "device"),
    )
    return model.against(as_edited(model.inventory, tally))


def model_of(tally: Tally, inventory: Table | None = None, size: str | None = None) -> SenseModel:
    """As the tally was learned, but with the dictionary and the weights as they are now."""
    settings, record = tally.manifest.settings, tally.manifest.model
    if size:
        check_choice("--size", size, SIZES)
    own = (
        record.name
        and not size
        and find_recorded(record.name, record.path, "encoder", "Put it back.")
    )
    model = SenseModel.load(
        own or size or record.size,
        lang=settings.lang,
        inventory=inventory_of(inventory, tally, None),
        unsupervised=settings.unsupervised,
        multiwords=settings.multiwords,
        names=settings.names,
    )
    return model.against(as_edited(model.inventory, tally))


def alike(
    tallies: Mapping[str, Tally],
    workers: int | None,
    progress: Progress,
    lemmas: Sequence[Lemma] | None = None,
    *,
    like_the_first: bool = False,
) -> dict[str, Tally]:
    """The tallies, with any that another model made scored again, so that they differ only by
    their corpora. Beside the shipped table, that is against its dictionary too."""
    for what, setting in _MUST_MATCH.items():
        values = {name: setting(one.manifest.settings) for name, one in tallies.items()}
        if len(set(values.values())) > 1:
            shown = listing([f"{name}: {value}" for name, value in values.items()])
            raise OptionError(f"The tallies have different {what}. Learn them alike.{shown}")
    with Workers(workers) as pool:
        tallies = with_the_same_edits(tallies, model_of, pool, progress)
    # The shipped table cannot be scored again, and the small model is the quickest to do it with.
    standard = min(
        list(tallies.values())[: 1 if like_the_first else None],
        key=lambda t: (not t.manifest.source, t.manifest.model.size != "small"),
    )
    strangers = [name for name, one in tallies.items() if not share_dictionary(standard, one)]
    models = {one.manifest.model.fingerprint for one in tallies.values()}
    if not strangers and len(models) == 1:
        return dict(tallies)
    if any(one.manifest.is_coarse for one in tallies.values()):
        raise OptionError("The tallies have different senses, as they were not made coarse alike.")
    if strangers and not standard.manifest.source:
        raise OptionError("The tallies have different dictionaries. Run realign on one.")
    model, scored = model_of(standard), dict(tallies)
    with Workers(workers) as pool:
        for name, one in tallies.items():
            is_stale = (
                name in strangers or one.manifest.model.fingerprint != model.record.fingerprint
            )
            if is_stale and not one.manifest.source:
                _log.info(
                    "Scoring %s again: %s model, %s.",
                    name,
                    model.record.size + ", unsupervised" * model.unsupervised,
                    model.inventory.label,
                )
                scored[name] = realign(one, model, pool, progress, lemmas)
    return scored
