"""Tagged text in columns: a word to a line, or inline, as in `banks_NNS`."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from sensetally.corpus.columns import find_layout
from sensetally.corpus.file import first_lines
from sensetally.corpus.options import COLUMN_ROLES
from sensetally.corpus.passage import Passage
from sensetally.corpus.structure import attribute, document_name
from sensetally.corpus.tagged import SentenceBuilder, is_word
from sensetally.errors import InputError

type _Row = tuple[int, str | list[str]]
"""A line's number, with a word's cells, or with a tag such as `<s>`. A blank line is empty."""

_STRUCTURE = re.compile(r"<(/?)([A-Za-z][\w.:-]*)(?: .*)?/?>|<[?!].*>|")
_DECLARED_COLUMNS = re.compile(r"<!-- #vrt positional-attributes: (.*?) ?-->")
_INLINE_ITEM = re.compile(r"<[/A-Za-z][^<>]*>(?!\S)|\S+")
_COCA_TEXT = re.compile(r"(?:##|@@)(\d+)")
_PENN_BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
_SEVERAL_WORDS = re.compile(r"\S \S|\w[。，、]")
_FEWEST_TAGS = 4
_STOPS = frozenset(".!?。！？")
_INLINE_MARKS = "_/|"
_SAMPLE_ROWS, _LONGEST_SENTENCE, _OPENING_CHARACTERS = 2000, 1000, 1000


def read_vertical(
    lines: Iterable[str], name: str, group_by: str | None = None, columns: Sequence[str] = ()
) -> Iterator[Passage]:
    lines = iter(lines)
    head = first_lines(lines)
    return _read_rows(_vertical_rows(chain(head, lines), _separator(head)), name, group_by, columns)


def read_inline(
    lines: Iterable[str], name: str, group_by: str | None = None, columns: Sequence[str] = ()
) -> Iterator[Passage]:
    lines = iter(lines)
    head = first_lines(lines)
    separator, fields = _inline_form(head)
    rows = _inline_rows(chain(head, lines), separator, len(columns) or fields, _is_wrapped(head))
    return _read_rows(rows, name, group_by, columns)


def is_vertical(head: Sequence[str], *, with_known_tags: bool = False) -> bool:
    lines = _opening(head)
    rows = _words(_vertical_rows(lines, separator := _separator(lines)))
    width, count = next(iter(Counter(map(len, rows)).most_common(1)), (0, 0))
    if width < 2 or count < max(0.8 * len(rows), 2):
        return False
    layout = find_layout(rows[1:], rows[0]) if _is_header(rows[0]) else find_layout(rows)
    read = list(map(layout.read, rows))
    if layout.tag is None:
        return bool(separator) and not with_known_tags and not _is_prose(map("\t".join, rows))
    # Without tabs, lines of prose may happen to have a column of `to` or `at`.
    is_varied = bool(separator) or len({tag for *_, tag in read}) >= _FEWEST_TAGS
    return is_varied and not _is_prose(word for word, *_ in read)


def _opening(head: Iterable[str]) -> list[str]:
    """Every file of a corpus is looked at, so no more is taken than tells its format."""
    lines, size = [], 0
    for line in filter(None, map(str.strip, head)):
        if line.count("<") > 1 or not _STRUCTURE.fullmatch(line):
            lines.append(line[:_OPENING_CHARACTERS])
            if (size := size + len(line)) >= _OPENING_CHARACTERS:
                break
    return lines


def _is_prose(texts: Iterable[str]) -> bool:
    found = [bool(_SEVERAL_WORDS.search(text)) for text in texts]
    return 2 * sum(found) >= len(found)


def is_inline(head: Sequence[str]) -> bool:
    lines = _opening(head)
    if 3 * sum(map("".join(lines).count, _INLINE_MARKS)) < sum(line.count(" ") for line in lines):
        return False
    separator, fields = _inline_form(lines)
    rows = _words(_inline_rows(lines, separator, fields, True))
    tagged = [row for row in rows if len(row) > 1]
    if len(tagged) < max(0.8 * len(rows), 2):
        return False
    has_capitals = sum(any(cell[:1].isupper() for cell in row[1:]) for row in tagged)
    return has_capitals >= 0.6 * len(tagged) or find_layout(tagged).tag is not None


def _words(rows: Iterable[_Row]) -> list[list[str]]:
    return [row for _, row in rows if isinstance(row, list) and not _COCA_TEXT.fullmatch(row[0])]


def _separator(head: Sequence[str]) -> str | None:
    return "\t" if any("\t" in line.strip() for line in head) else None


def _vertical_rows(lines: Iterable[str], separator: str | None) -> Iterator[_Row]:
    for number, line in enumerate(lines, 1):
        bare = line.strip()
        yield number, bare if _STRUCTURE.fullmatch(bare) else line.rstrip("\n").split(separator)


def _inline_form(head: Sequence[str]) -> tuple[str, int]:
    """What stands between a word's fields, and how many those are."""
    items = " ".join(_opening(head)).split()
    counts = Counter(
        (mark, item.count(mark) + 1) for item in items for mark in _INLINE_MARKS if mark in item
    )
    return max(counts, key=counts.__getitem__, default=("_", 2))


def _is_wrapped(head: Sequence[str]) -> bool:
    """Whether sentences end in mid-line more than at the ends of lines."""
    ends = [[item[0] in _STOPS for item in line.split()] for line in _opening(head)]
    return sum(sum(own[:-1]) for own in ends) > sum(own[-1] for own in ends)


def _inline_rows(
    lines: Iterable[str], separator: str, fields: int, is_wrapped: bool
) -> Iterator[_Row]:
    for number, line in enumerate(lines, 1):
        for item in (found[0] for found in _INLINE_ITEM.finditer(line)):
            yield number, item if _STRUCTURE.fullmatch(item) else item.rsplit(separator, fields - 1)
        if not is_wrapped:
            yield number, "</s>"
        elif not line.strip():
            yield number, "</p>"


def _read_rows(
    rows: Iterator[_Row], name: str, group_by: str | None, columns: Sequence[str]
) -> Iterator[Passage]:
    head = list(islice(rows, _SAMPLE_ROWS))
    marks, words = [row for _, row in head if isinstance(row, str)], _words(head)
    header = words.pop(0) if words and _is_header(words[0]) else None
    declared = next((m[1].split() for m in map(_DECLARED_COLUMNS.match, marks) if m), [])
    names = next((own for own in (columns, header, declared) if own and _names_word(own)), ())
    widest = max(map(len, words), default=len(names))
    if widest < len(columns):
        raise InputError(f"{name} has {widest} columns, but --columns names {len(columns)}.")
    if widest == 1 and not names and not any(marks):
        raise InputError(
            f"{name} needs a word, a tag and a lemma on each line, with tabs between. "
            "If it has words alone, give: --columns word"
        )
    layout = find_layout(words, names)
    has_s = "</s>" in marks or "<s>" in marks
    marks_sentences = has_s or marks.count("") > 1
    sentence, document = SentenceBuilder(), None
    for number, row in chain(head, rows):
        word, lemma, tag = (row, "", "") if isinstance(row, str) else layout.read(row)
        if row is header or (not word and not isinstance(row, str)):
            continue
        if structure := _STRUCTURE.fullmatch(word):
            closing, element = structure.groups()
            sentence.glued |= element == "g"
            if not (word or has_s) or element in ("s", "p", "h", "doc", "text"):
                yield from sentence.finish(document)
            if element in ("doc", "text") and not closing:
                inherited = sentence.group if element == "text" else None
                document = document_name(word, number)
                sentence.group = attribute(word, group_by) or inherited
        elif word[0] in "#@" and (text := _COCA_TEXT.fullmatch(word)):
            yield from sentence.finish(document)
            document = text[1]
        else:
            form = _PENN_BRACKETS.get(word) or html.unescape(word) or word
            sentence.add_word(form, html.unescape(lemma), tag, number)
            if (form in _STOPS and not marks_sentences) or len(sentence.words) >= _LONGEST_SENTENCE:
                yield from sentence.finish(document)
    yield from sentence.finish(document)


def _names_word(names: Sequence[str]) -> bool:
    return any(COLUMN_ROLES.get(name.lower()) == "word" for name in names)


def _is_header(cells: Sequence[str]) -> bool:
    roles = {COLUMN_ROLES.get(cell.lower()) for cell in cells if is_word(cell)}
    return "word" in roles and bool(roles & {"tag", "lemma"})
