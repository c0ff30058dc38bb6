"""Writes the report: the workbench's pages, with all that they would ask a server for.

It is one file, or when it is large a page with a folder beside it. The data comes in packed parts,
which the page unpacks as it needs them.
"""

import base64
import gzip
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched
from pathlib import Path

import msgspec
import polars as pl

from sensetally.analysis.first_senses import first_senses
from sensetally.app.bundle import import_map, styles_of
from sensetally.app.serving import STATIC
from sensetally.app.views.index import describe_index, listed_words
from sensetally.app.views.overview import describe_overview
from sensetally.app.views.plain import NAME, percent
from sensetally.app.views.queues import Queue, QueueName
from sensetally.app.views.words import describe_words
from sensetally.errors import OptionError
from sensetally.files.atomic import writing
from sensetally.files.cache import digest
from sensetally.files.outputs import STANDARD_OUTPUT, Outputs, is_stream
from sensetally.files.streams import kind_of
from sensetally.inventory.inventory import no_garbage_collection
from sensetally.plain_types import Lemma, Progress
from sensetally.tally.tables import KEY, lemmas_of, only
from sensetally.tally.tally import Tally

ONE_FILE_LEMMAS = 3000
_WORDS_A_PART, _PARTS_AT_ONCE = 250, 16
_FIRST_IN_A_QUEUE, _IN_A_PREVIEW = 100, 100


def check_report(path: Path, outputs: Outputs) -> None:
    """Before the long work."""
    if str(path) != STANDARD_OUTPUT and kind_of(path) not in ("html", "htm"):
        raise OptionError(f"A report's name ends in .html, and {path} does not.")
    for file in (path, *_old_parts(_folder_of(path))):
        outputs.check(file)


def write_report(
    path: Path,
    tallies: Mapping[str, Tally],
    lemmas: Sequence[Lemma] | None,
    queues: Mapping[QueueName, Queue],
    lines: int,
    outputs: Outputs,
    progress: Progress,
) -> list[Path]:
    from jinja2 import Template

    sides = [tally.unpacked() if lemmas is None else tally for tally in tallies.values()]
    words = listed_words(sides, lemmas)
    folder = _folder_of(path) if len(words) > ONE_FILE_LEMMAS else None
    lists = [describe_index(sides, lemmas), *queues.values()]
    in_full = _in_full(words, queues.values(), lines)
    parts = map(_packed, _parts(lists, sides, lemmas_of(words), in_full, progress))
    contents = {
        "overview": describe_overview(tallies, queues),
        "counts": {name: queue.to_do for name, queue in queues.items()},
        "lists": ["index", *queues],
        "wordsAPart": _WORDS_A_PART,
        "folder": folder and folder.name,
    }
    if folder:
        _write_parts(folder, parts, outputs)
    page = Template((STATIC / "report.html").read_text(encoding="utf-8"), autoescape=True).render(
        title=" · ".join(tallies),
        # JSON that cannot close the element that holds it.
        contents=msgspec.json.encode(contents).decode().replace("<", "\\u003c"),
        parts=[] if folder else list(parts),
        commonest=_commonest(sides[0], lemmas),
        styles=styles_of("workbench/index.html"),
        import_map=import_map("workbench/offline.js"),
        nonce=digest(contents, words["count"].sum()),
    )
    outputs.write(path, page.encode())
    return [path, folder] if folder else [path]


def _commonest(tally: Tally, lemmas: Sequence[Lemma] | None) -> list[tuple[str, int, str]]:
    """For a preview in a mail program, which runs no script."""
    ranked = only(first_senses(tally), lemmas).sort(-pl.col("count"), *KEY).head(_IN_A_PREVIEW)
    rows = ranked.select(NAME, "share", "gloss").collect().iter_rows()
    return [(name, percent(share), gloss) for name, share, gloss in rows]


def _in_full(words: pl.DataFrame, queues: Iterable[Queue], lines: int) -> set[Lemma]:
    """The words that get their whole concordance: those that head a queue, then the commonest."""
    first = [row.name for queue in queues for row in queue.rows[:_FIRST_IN_A_QUEUE]]
    ranked = words.sort(~NAME.is_in(first), -pl.col("count"), *KEY)
    return set(lemmas_of(ranked.filter(pl.col("usages").cum_sum() <= lines)))


def _parts(
    lists: Iterable[object],
    tallies: list[Tally],
    lemmas: list[Lemma],
    in_full: set[Lemma],
    progress: Progress,
) -> Iterator[object]:
    yield from lists
    done = 0
    for batch in batched(lemmas, _WORDS_A_PART * _PARTS_AT_ONCE):
        with no_garbage_collection():
            words = describe_words(tallies, batch, in_full)
        for part in batched(batch, _WORDS_A_PART):
            yield [words[str(lemma)] for lemma in part]
        progress("Writing the report", done := done + len(batch), len(lemmas))


def _packed(part: object) -> str:
    return base64.b64encode(gzip.compress(msgspec.json.encode(part), 6, mtime=0)).decode()


def _folder_of(path: Path) -> Path | None:
    """A page that is piped or compressed must hold everything."""
    return None if is_stream(path) else path.with_name(f"{path.stem}_files")


def _old_parts(folder: Path | None) -> set[Path]:
    return {file for file in folder.glob("*.js") if file.stem.isdecimal()} if folder else set()


def _write_parts(folder: Path, parts: Iterable[str], outputs: Outputs) -> None:
    """As scripts, since a page that is opened from disk may not fetch."""
    stale = _old_parts(folder)
    for number, part in enumerate(parts):
        script = f'document.currentScript.dataset.part="{part}"'.encode()
        stale -= set(outputs.write_folder(folder, {f"{number}.js": script}))
    for file in stale:
        outputs.check(file)
        with writing(file):
            file.unlink()
