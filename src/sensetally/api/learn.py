"""`learn`: sense shares from a corpus."""

import logging
import warnings
from collections.abc import Iterable
from typing import Any, Unpack, get_args

from sensetally.api.arguments import Paths, check_one_input, inventory_of, language_of, lemma_names
from sensetally.api.models import MOST_LEMMAS_FOR_LARGE, open_model
from sensetally.api.options import LearnOptions, TopicOptions, check_keywords, given, workers_of
from sensetally.api.sources import open_source
from sensetally.corpus.stream import Corpus, TextCorpus
from sensetally.corpus.usage_table import UsageTable
from sensetally.errors import OptionError, SensetallyWarning, check_at_least, check_choice
from sensetally.files.encodings import decoding
from sensetally.inventory.inventory import open_inventory
from sensetally.inventory.locate import NO_DICTIONARY
from sensetally.inventory.lookup import resolve_lemmas
from sensetally.learning import estimate as dry_run
from sensetally.learning.plan import Plan
from sensetally.learning.run import Source, run
from sensetally.methods.topics.fitting import check_sampler
from sensetally.methods.topics.method import PRESETS
from sensetally.plain_types import Frame, Lemma, no_progress
from sensetally.sense_model.model import SenseModel
from sensetally.tally.folder import reserve
from sensetally.tally.manifest import Method, Settings, TopicSettings
from sensetally.tally.tally import Tally
from sensetally.workers import Workers

_LOADING = "Loading the dictionary and the model"
_DEFAULT_MAX_USAGES = 100
_log = logging.getLogger(__name__)


def learn(
    corpus: Paths | Frame | None = None,
    *,
    usages: UsageTable | None = None,
    **options: Unpack[LearnOptions],
) -> Tally:
    """Learns sense shares from corpus files and folders, or from a usage table.

    Args:
        corpus: Files, folders, URLs or a data frame. For text in memory, use `learn_text`.
        usages: A usage table, in place of a corpus.
        **options: See `LearnOptions`.

    Returns:
        The tally, which is also saved if `output` is given.

    Raises:
        InputError: The corpus or the dictionary cannot be read, or they have no word in common.
        OptionError: An option's value cannot be used.
        UnknownLemmaError: The dictionary lacks one of `lemmas`.
        StorageError: `output` cannot be written.

    Examples:
        >>> _ = Path("news.txt").write_text("The bank raised its interest rates.")
        >>> sensetally.learn("news.txt", lemmas="bank.n")["bank.n"].first.id
        'bank%1:14:00::'
    """
    check_keywords("learn", options, LearnOptions)
    check_one_input(corpus, usages)
    with decoding(options.get("encoding")):
        return learn_from(open_source(corpus, usages, options, options.get("group_by")), options)


def learn_text(texts: str | Iterable[str], **options: Unpack[LearnOptions]) -> Tally:
    """Learns sense shares from text in memory.

    Args:
        texts: A string, or one for each document.
        **options: See `LearnOptions`.

    Returns:
        The tally, which is also saved if `output` is given.

    Raises:
        InputError: The dictionary cannot be read, or the text has none of its words.
        OptionError: An option's value cannot be used.

    Examples:
        >>> sensetally.learn_text(["The crane lifted steel beams."])["crane.n"].first.id
        'crane%1:06:00::'
    """
    check_keywords("learn_text", options, LearnOptions)
    if misplaced := given(options, "group_by", "corpus_format", "text_column", "columns"):
        raise OptionError(f"{min(misplaced)} is for files. Use learn.")
    with decoding(options.get("encoding")):
        return learn_from(TextCorpus(texts), options)


def estimate(corpus: Paths | Frame, **options: Unpack[LearnOptions]) -> dry_run.Estimate:
    """Says what `learn` would cost, from a trial on the start of the corpus.

    Args:
        corpus: Files, folders or a data frame.
        **options: See `LearnOptions`.

    Returns:
        The `words`, `seconds`, `memory_bytes`, `work_bytes` and `tally_bytes` to expect.

    Raises:
        InputError: The corpus or the dictionary cannot be read.
        OptionError: The corpus is a stream, whose size is not known.

    Examples:
        >>> _ = Path("news.txt").write_text("The bank raised its interest rates.")
        >>> sensetally.estimate("news.txt").words
        6
    """
    check_keywords("estimate", options, LearnOptions)
    with (
        decoding(options.get("encoding")),
        Workers(workers_of(options), options.get("cluster")) as workers,
    ):
        files = open_source(corpus, None, options, options.get("group_by"))
        assert isinstance(files, Corpus)
        return dry_run.estimate(files, *_prepare(files, options), workers.count)


def learn_from(source: Source, options: LearnOptions) -> Tally:
    progress = options.get("progress", no_progress)
    with (
        reserve(options.get("output"), force=options.get("force", False)) as destination,
        Workers(workers_of(options), options.get("cluster")) as workers,
    ):
        progress(_LOADING, 0, None)
        model, plan = _prepare(source, options)
        progress(_LOADING, 1, 1)
        _log.info("Reading with the %s model.", model.record.name or model.record.size)
        tally = run(source, model, plan, workers, destination, progress)
    if repeats := tally.manifest.corpus.repeats:
        _log.info("%s sentences repeat an earlier one, and were not counted.", f"{repeats:,}")
    asked = [model.inventory.lemmas[n] for n in plan.lemmas or ()]
    if lacking := [lemma for lemma in asked if str(lemma) not in tally]:
        more = f" So too for {len(lacking) - 5:,} more." * (len(lacking) > 5)
        warnings.warn(
            " ".join(map(tally.problem, lacking[:5])) + more, SensetallyWarning, stacklevel=3
        )
    return tally


def _prepare(source: Source, options: LearnOptions) -> tuple[SenseModel, Plan]:
    method, loaded, is_corpus = (
        options.get("method", "context"),
        options.get("model"),
        isinstance(source, Corpus),
    )
    check_choice("--method", method, get_args(Method))
    check_at_least("--max-usages", options.get("max_usages"), 1)
    if isinstance(loaded, str):
        raise OptionError(
            f"model must be a SenseModel, not {loaded!r}. For a name, use size or encoder."
        )
    lang = loaded.lang if loaded else language_of(options.get("lang"), None)
    topics, usual_usages = _topic_settings(
        method, lang, given(options, *TopicOptions.__annotations__)
    )
    inventory = (
        loaded.inventory
        if loaded
        else open_inventory(inventory_of(options.get("inventory"), None, lang), lang)
    )
    named = options.get("lemmas")
    asked = None if named is None else lemma_names(named)
    used = set() if isinstance(source, Corpus) else {usage.lemma for usage in source}
    if options.get("unlisted") or inventory.origin.kind == NO_DICTIONARY:
        if asked is None and is_corpus:
            raise OptionError("Name the words that the dictionary lacks, as in --lemmas blog.n")
        inventory = inventory.including([*filter(None, map(Lemma.parse, asked or ())), *used])
    wanted = None if asked is None else resolve_lemmas(inventory, asked)
    if topics and topics.one_model and wanted is None and is_corpus:
        raise OptionError("--one-model needs the lemmas that are to share it. Add --lemmas.")
    # A topic model asks only for parts of speech, which the small model gives as well.
    lemmas = None if topics else len(wanted or used or inventory.lemmas)
    model = open_model(options, lemmas=lemmas).against(inventory)
    settings = Settings(
        method,
        model.lang,
        model.unsupervised,
        model.multiwords,
        model.names,
        None if wanted is None else tuple(str(inventory.lemmas[n]) for n in wanted),
        options.get("max_usages") or (usual_usages if is_corpus else None),
        topics=topics,
        is_thinned=is_corpus
        and not options.get("max_usages")
        and (lemmas or 0) > MOST_LEMMAS_FOR_LARGE,
        **given(options, "seed", "group_by", "keep_repeats", "use_order"),
    )
    return model, Plan(settings, wanted)


def _topic_settings(
    method: str, lang: str, chosen: dict[str, Any]
) -> tuple[TopicSettings | None, int]:
    """Also gives the method's default number of usages."""
    of_hca = chosen.keys() & {"topics", "burstiness", "pitman_yor_documents"}
    if misplaced := {"context": chosen.keys(), "hdp": of_hca}.get(method):
        raise OptionError(
            f"--{min(misplaced).replace('_', '-')} does not apply to --method {method}."
        )
    if method == "context":
        return None, _DEFAULT_MAX_USAGES
    check_sampler(method)
    check_choice("--preset", name := chosen.pop("preset", "thesis"), list(PRESETS))
    preset: dict[str, Any] = PRESETS[name] | {
        "neighbours": 2 if (name, lang) == ("lexsemtm", "en") else 1
    }
    usages = preset.pop("max_usages")
    return TopicSettings(method, **(preset | chosen)), usages
