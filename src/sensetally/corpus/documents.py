"""Web pages, Word's documents and e-books. A passage's `line` is its place among the paragraphs."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from sensetally.corpus.file import CorpusFile
from sensetally.corpus.gutenberg import without_licence
from sensetally.corpus.html_text import decode_page, html_paragraphs
from sensetally.corpus.passage import Passage
from sensetally.errors import InputError, SensetallyError, needing_extra

MOST_WORD_MARKUP = 50_000_000


def read_html(file: CorpusFile) -> Iterator[Passage]:
    if file.source.is_standard_input:
        page = "".join(file.lines())
    else:
        page = decode_page(file.content().getvalue(), file.name, file.source.encoding)
    return _passages(html_paragraphs(page, file.name), file)


def read_docx(file: CorpusFile) -> Iterator[Passage]:
    with needing_extra("documents", file.name):
        import mammoth

    content = file.content()
    with refusing_damage(file.name, "Word document"):
        parts = ZipFile(content).infolist()
        if (
            sum(p.file_size for p in parts if p.filename.endswith((".xml", ".rels")))
            > MOST_WORD_MARKUP
        ):
            raise InputError(
                f"{file.name} expands past the limit of {MOST_WORD_MARKUP:,} bytes for a Word "
                "document. Split it, or save it as text."
            )
        page = mammoth.convert_to_html(
            content, convert_image=lambda _: [], include_embedded_style_map=False
        ).value
    return _passages(html_paragraphs(page.replace("↑</a>", "</a>"), file.name), file)


def read_epub(file: CorpusFile) -> Iterator[Passage]:
    with refusing_damage(file.name, "EPUB book"):
        book = ZipFile(file.content())
        file.source.check_size(sum(part.file_size for part in book.infolist()))
        paragraphs = [
            paragraph
            for chapter in _chapters(book, file.name)
            for paragraph in html_paragraphs(_page(book, chapter, file.name), file.name)
        ]
    return _passages(paragraphs, file)


def _chapters(book: ZipFile, name: str) -> Iterator[str]:
    container = ElementTree.fromstring(book.read("META-INF/container.xml"))
    place = next(container.iterfind(".//{*}rootfile")).attrib["full-path"]
    package = ElementTree.fromstring(book.read(place))
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    locks = "META-INF/encryption.xml"
    locked = book.read(locks).decode(errors="replace") if locks in book.namelist() else ""
    for item in (items[one.get("idref")] for one in package.iterfind("{*}spine/{*}itemref")):
        if item.attrib["href"] in locked:
            raise InputError(f"{name} is locked against copying, so its text cannot be read.")
        if "html" in item.get("media-type", "html"):
            chapter = posixpath.join(posixpath.dirname(place), unquote(item.attrib["href"]))
            yield posixpath.normpath(chapter)


def _page(book: ZipFile, chapter: str, name: str) -> str:
    return decode_page(book.read(chapter), f"{name} ({chapter})", None)


def read_rtf(file: CorpusFile) -> Iterator[Passage]:
    with needing_extra("documents", file.name):
        from striprtf.striprtf import rtf_to_text

    markup = "".join(file.lines())
    file.note("Left out footnotes of RTF", len(re.findall(r"\\footnote\b", markup)))
    with refusing_damage(file.name, "RTF document"):
        # The library would print each link's address, and lose the text between two on one line.
        text = rtf_to_text(markup.replace("HYPERLINK", "LINK"))
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _passages(filter(str.strip, re.split(r"[\n|]", text)), file)


@contextmanager
def refusing_damage(name: str, kind: str) -> Iterator[None]:
    """The libraries raise whatever a damaged file makes them run into."""
    try:
        yield
    except SensetallyError, MemoryError:
        raise
    except Exception as error:
        raise InputError(
            f"{name} is not a whole {kind}, or needs a password ({error}). Open it and save it "
            "again, or move it out of the corpus."
        ) from error


def _passages(paragraphs: Iterable[str], file: CorpusFile) -> Iterator[Passage]:
    numbered = enumerate(map(str.strip, without_licence(paragraphs, file.note)), 1)
    return (Passage(text, number) for number, text in numbered if text)
