"""`tag`: a sense for each usage."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, starmap
from typing import Unpack

from sensetally.api.arguments import Paths, as_tally, check_one_input, lemma_names
from sensetally.api.models import open_model
from sensetally.api.options import TagOptions, check_keywords, workers_of
from sensetally.api.sources import open_source
from sensetally.baselines.mccarthy import tag_with, trained
from sensetally.corpus.stream import Corpus, TextCorpus
from sensetally.corpus.tagged import read_conllu
from sensetally.corpus.usage_table import UsageTable, is_conllu
from sensetally.errors import OptionError
from sensetally.exports.conllu import ConlluWriter
from sensetally.files import streams
from sensetally.files.encodings import decoding
from sensetally.inventory.lookup import resolve_lemmas
from sensetally.learning.run import Source
from sensetally.plain_types import Frame, Usage, no_progress
from sensetally.sense_model.tagging import TaggedUsage, Tagger
from sensetally.tally.tally import WIKIPEDIA


def tag(
    corpus: Paths | Frame | None = None,
    *,
    usages: UsageTable | None = None,
    **options: Unpack[TagOptions],
) -> Iterator[TaggedUsage]:
    """Tags every dictionary word in corpus files and folders, or each row of a usage table.

    Args:
        corpus: Files, folders, URLs or a data frame. For text in memory, use `tag_text`.
        usages: A usage table, in place of a corpus.
        **options: See `TagOptions`.

    Returns:
        The usages, which stream out in the order of the input.

    Raises:
        InputError: The input cannot be read, or is in another language.
        OptionError: An option's value cannot be used, or the tally has other senses.
        UnknownLemmaError: The dictionary lacks a lemma that is asked for.

    Examples:
        >>> row = {"lemma": "dog", "pos": "n", "context": "The dog barked.", "start": 4, "end": 7}
        >>> [usage.sense for usage in sensetally.tag(usages=[row])]
        ['dog%1:05:00::']
    """
    check_keywords("tag", options, TagOptions)
    check_one_input(corpus, usages)
    with decoding(options.get("encoding")):
        return _tag(open_source(corpus, usages, options), options)


def tag_text(texts: str | Iterable[str], **options: Unpack[TagOptions]) -> list[TaggedUsage]:
    """Tags every dictionary word in text in memory.

    Args:
        texts: A string, or several.
        **options: See `TagOptions`.

    Returns:
        The usages. Spans count from the start of each one's `context`, which is its sentence, and
        `line` says which string that is in, from 1.

    Raises:
        InputError: The text is in another language.
        OptionError: An option's value cannot be used, or the tally has other senses.

    Examples:
        >>> [usage.lemma for usage in sensetally.tag_text("The dog chased a cat.")]
        ['dog', 'chase', 'cat']
    """
    check_keywords("tag_text", options, TagOptions)
    with decoding(options.get("encoding")):
        return list(_tag(TextCorpus(texts, may_be_empty=True), options))


def tag_conllu(
    corpus: Paths | Frame | None = None,
    *,
    usages: UsageTable | None = None,
    **options: Unpack[TagOptions],
) -> Iterator[str]:
    """Tags as `tag` does, and writes CoNLL-U with the senses in its last column.

    Tagged input keeps its own words and columns.

    Args:
        corpus: Files, folders, URLs or a data frame.
        usages: A usage table, in place of a corpus.
        **options: See `TagOptions`.

    Returns:
        The lines of each sentence, with the blank line that ends them, in the order of the input.

    Raises:
        InputError: The input cannot be read, or is in another language.
        OptionError: An option's value cannot be used, or the tally has other senses.
        UnknownLemmaError: The dictionary lacks a lemma that is asked for.

    Examples:
        >>> _ = Path("news.txt").write_text("The bank raised its interest rates.")
        >>> [sentence] = sensetally.tag_conllu("news.txt", lemmas="bank.n")
        >>> "Sense=bank%1:14:00::|SenseLemma=bank.n|Synset=08420278-n" in sentence
        True
    """
    check_keywords("tag_conllu", options, TagOptions)
    check_one_input(corpus, usages)
    with decoding(options.get("encoding")):
        source = open_source(corpus, usages, options)
        tagger, wanted = _prepare(source, options)
        writer = ConlluWriter(tagger.model.language, with_ids=usages is not None)
        if isinstance(source, Corpus):
            return chain.from_iterable(starmap(writer.of_chunk, tagger.chunks(source, wanted)))
        tagged = _tag_usages(source, tagger, wanted, options)
        if is_conllu(usages):
            passages = read_conllu(streams.Source(streams.as_path(usages)).lines(), str(usages))
            return writer.of_marked(passages, tagged)
        return writer.of_usages(tagged)


def _tag(source: Source, options: TagOptions) -> Iterator[TaggedUsage]:
    tagger, wanted = _prepare(source, options)
    if isinstance(source, Corpus):
        return tagger.corpus(source, wanted)
    return _tag_usages(source, tagger, wanted, options)


def _prepare(source: Source, options: TagOptions) -> tuple[Tagger, list[int] | None]:
    """Also gives the lemmas that are asked for."""
    is_baseline, is_corpus = isinstance(options.get("model"), str), isinstance(source, Corpus)
    first_sense, named = options.get("first_sense", False), options.get("lemmas")
    if (tally := options.get("tally")) is None and first_sense:
        tally = WIKIPEDIA
    if (tally is not None or is_corpus) if is_baseline else options.get("train") is not None:
        raise OptionError("--model takes --usages and --train, and no corpus or tally.")
    prior = None if tally is None else as_tally(tally)
    lemmas = None if isinstance(source, Corpus) or is_baseline else len({u.lemma for u in source})
    model = open_model(options, lemmas=lemmas, tally=prior)
    tagger = Tagger(
        model, prior, first_sense, workers_of(options), options.get("progress", no_progress)
    )
    return tagger, None if named is None else resolve_lemmas(model.inventory, lemma_names(named))


def _tag_usages(
    usages: Sequence[Usage], tagger: Tagger, wanted: list[int] | None, options: TagOptions
) -> Iterator[TaggedUsage]:
    model = tagger.model
    if wanted is not None:
        chosen = set(wanted)
        usages = [usage for usage in usages if model.inventory.number_of(usage.lemma) in chosen]
    if isinstance(baseline := options.get("model"), str):
        return tag_with(baseline, trained(options.get("train"), model, usages), model, usages)
    return tagger.usages(usages) if usages else iter(())
