"""What the XML formats share: entries are read one at a time, and edited in the whole tree."""

from abc import abstractmethod
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, ClassVar

from lxml import etree

from sensetally.errors import InputError
from sensetally.files.streams import Source
from sensetally.inventory.formats.base import (
    DictionaryFile,
    Draft,
    Edit,
    Record,
    clean,
    figures_text,
    into_places,
)

XML = "{http://www.w3.org/XML/1998/namespace}"
type Element = Any
# Entities stay as they are written, and no other file or address is ever opened for one.
_PARSING: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}


class XmlFile(DictionaryFile):
    entry_tags: ClassVar[tuple[str, ...]] = ("{*}entry",)

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.languages: Counter[str] = Counter()
        """How many headwords are said to be in each."""

    @abstractmethod
    def read(self, entry: Element) -> Iterable[list[Record]]:
        """The senses of an entry, and of any within it. A record's node is its element."""

    @abstractmethod
    def new_sense(self, draft: Draft, is_subsense: bool) -> Element: ...

    @abstractmethod
    def set_gloss(self, sense: Element, gloss: str) -> None: ...

    @abstractmethod
    def add_example(self, sense: Element, text: str) -> None: ...

    @abstractmethod
    def set_note(self, sense: Element, text: str) -> None:
        """Replaces the note that holds the figures. An empty text removes it."""

    def entries(self) -> Iterator[list[Record]]:
        parser = etree.XMLPullParser(("end",), tag=self.entry_tags, **_PARSING)
        with _parsing(self.source):
            for block in self.source.blocks():
                parser.feed(block)
                entry: Element
                for _, entry in parser.read_events():
                    if self._is_outermost(entry):
                        yield from self.read(entry)
                        entry.clear()
            parser.close()
        self.language = max(self.languages, key=self.languages.__getitem__, default=None)

    def rewritten(self, edit: Edit) -> Iterator[bytes]:
        root = parsed(self.source)
        for entry in list(filter(self._is_outermost, root.iter(*self.entry_tags))):
            for records in list(self.read(entry)):
                self.write(records, edit(records))
        yield serialised(root)

    def write(self, records: list[Record], drafts: list[Draft], above: Element = None) -> None:
        nodes = [self.edited(draft, above is not None) for draft in drafts]
        refill([record.node for record in records], nodes, above)
        for draft, node in zip(drafts, nodes, strict=True):
            self.write([] if draft.is_new else draft.record.children, draft.children, node)

    def edited(self, draft: Draft, is_subsense: bool) -> Element:
        sense = self.new_sense(draft, is_subsense) if draft.is_new else draft.record.node
        if draft.gloss:
            self.set_gloss(sense, draft.gloss)
        for text in draft.examples:
            self.add_example(sense, text)
        if draft.figures is not None:
            self.set_note(sense, figures_text(draft.figures))
        return sense

    def _is_outermost(self, entry: Element) -> bool:
        return next(entry.iterancestors(*self.entry_tags), None) is None


def parsed(source: Source) -> Element:
    parser = etree.XMLParser(**_PARSING)
    with _parsing(source):
        for block in source.blocks():
            parser.feed(block)
        return parser.close()


@contextmanager
def _parsing(source: Source) -> Iterator[None]:
    deque(source.whole(), maxlen=0)  # Parsing takes many times the size, so measure it first.
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise InputError(f"{source.name} is not well-formed XML: {error.msg}.") from None


def serialised(root: Element) -> bytes:
    # Under a root that has its own spacing, this only gives each comment before it a line.
    text: bytes = etree.tostring(root.getroottree(), encoding="UTF-8", pretty_print=bool(root.text))
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + text


def name_of(element: Element) -> str:
    """Its tag without the namespace; nothing for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element) -> str:
    if not len(element):
        return clean(element.text or "")
    return clean(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def texts(element: Element, path: str) -> list[str]:
    """Of the elements at a path such as `form/orth`, in any namespace."""
    return [text for found in find(element, path) if (text := text_of(found))]


def find(element: Element, path: str) -> list[Element]:
    found = [element]
    for step in path.split("/"):
        found = [child for one in found for child in one.iterchildren(f"{{*}}{step}")]
    return found


def make(like: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Nested elements, such as `cit/quote`, in the namespace of `like`. The outermost has the
    attributes, and the innermost has the text."""
    name, _, rest = path.partition("/")
    element = like.makeelement(like.tag.removesuffix(name_of(like)) + name, attributes)
    if rest:
        element.append(make(like, rest, text))
    else:
        element.text = text
    return element


def copies(elements: Iterable[Element]) -> list[Element]:
    """Without the ids, which must not occur twice."""
    made = [deepcopy(element) for element in elements]
    for element in made:
        etree.strip_attributes(element, f"{XML}id")
    return made


def insert(parent: Element, child: Element, before: Collection[str] = ()) -> None:
    """Ahead of the first child with one of those names, or else last; indented as the others."""
    indent = _indent(parent.text) if len(parent) else None
    if (later := next((one for one in parent if name_of(one) in before), None)) is not None:
        child.tail = indent
        later.addprevious(child)
        return
    child.tail = None
    if len(parent) and _indent(parent[-1].tail):
        child.tail, parent[-1].tail = parent[-1].tail, indent
    parent.append(child)


def replace_text(element: Element, text: str) -> None:
    del element[:]
    element.text = text


def remove(element: Element) -> None:
    """Keeps any text that follows it."""
    parent, previous = element.getparent(), element.getprevious()
    holder, field = (parent, "text") if previous is None else (previous, "tail")
    before = getattr(holder, field) or ""
    setattr(holder, field, (before if before.strip() else "") + (element.tail or ""))
    parent.remove(element)


def refill(old: Sequence[Element], new: Sequence[Element], parent: Element) -> None:
    """Puts the new elements where the old ones stood; or if there were none, last in `parent`."""
    if not old:
        for element in new:
            insert(parent, element)
    elif list(old) != list(new):
        holders = [etree.Comment() for _ in old]
        for element, holder in zip(old, holders, strict=True):
            holder.tail = element.tail
            element.getparent().replace(element, holder)
        for place, elements in into_places(range(len(old)), new).items():
            for element in elements:
                element.tail = _indent(holders[place].getparent().text)  # type: ignore[union-attr]
                holders[place].addprevious(element)
            remove(holders[place])


def _indent(text: str | None) -> str | None:
    return text if text and text.isspace() else None
