"""A task as files for Mechanical Turk, and its results as filled forms."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from sensetally.app.annotation.questions import (
    ANSWER,
    COMMENT,
    Submission,
    fingerprint,
    questions,
    usages_html,
)
from sensetally.app.annotation.tasks import TASKS, WORDS_HINT
from sensetally.errors import InputError
from sensetally.files.spreadsheets import table_bytes
from sensetally.files.streams import Source
from sensetally.files.table_reader import Columns, read_frame
from sensetally.judgments.judgments import NIL
from sensetally.judgments.store import Item, Store

MOST_BYTES = 65_535
"""Of a question, with its template and the XML that Mechanical Turk puts around it."""
_FOR_ITEMS = MOST_BYTES - 5_000  # Which leaves the requester room to add instructions.
_TEMPLATE = """<script src="https://assets.crowd.aws/crowd-html-elements.js"></script>
<crowd-form>
  <h2>{question}</h2>
  <p>Judge only the meaning: ignore number, tense and spelling.</p>
  ${{items}}
</crowd-form>
"""
_SCRIPT = Path(__file__).with_name("mturk.js")
# It fills in ${...} wherever that stands, and refuses characters beyond the basic plane.
_UNSAFE = re.compile(r"[$\U00010000-\U0010ffff]")
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
_BLANK = "{}"
"""How it writes a field that was left empty."""


def task_files(store: Store) -> dict[str, bytes]:
    batches = groupby(enumerate(store.items), lambda pair: pair[1]["batch"])
    cells = [cell for _, batch in batches for cell in _hits(store, list(batch))]
    return {
        "template.html": _TEMPLATE.format(question=TASKS[store.task].question).encode(),
        "batch.csv": table_bytes(
            pl.DataFrame({"store": fingerprint(store), "items": cells}), "csv"
        ),
    }


def _hits(store: Store, batch: list[tuple[int, Item]]) -> list[str]:
    """One, unless its sentences are so long that the batch must be halved. The items of a batch
    have the same senses, so these are written once, and the page copies them."""
    items = "".join(_item(number, item) for number, item in batch)
    html = f"{items}<template>{_fields(store, batch[0][1])}</template>"
    html = _UNSAFE.sub(lambda found: f"&#{ord(found[0])};", _NOT_IN_XML.sub(" ", html))
    cell = f"{html}<script>{' '.join(_SCRIPT.read_text().split())}</script>"
    if (size := len(cell.encode())) <= _FOR_ITEMS:
        return [cell]
    if len(batch) == 1:
        raise InputError(
            f"The usage {batch[0][1]['usages'][0]['id']} of {batch[0][1]['lemma']} takes {size:,} "
            f"bytes with its senses, and Mechanical Turk has room for {_FOR_ITEMS:,}. Use shorter "
            "contexts or fewer senses."
        )
    half = len(batch) // 2
    return _hits(store, batch[:half]) + _hits(store, batch[half:])


def _item(number: int, item: Item) -> str:
    usages = "".join(f'<p dir="auto">{html}</p>' for html in usages_html(item))
    return f'<div data-item="{number}"><hr>{usages}</div>'


def _fields(store: Store, item: Item) -> str:
    """With # for the item's number."""
    form, lines = TASKS[store.task].form, []
    kind = "checkbox" if form == "several" else "radio required"
    if form == "words":
        hint = f"{WORDS_HINT}. Write {NIL} if there is none."
        lines.append(f"<p><label>{hint}<br><input name={ANSWER}_# size=40 required></label></p>")
    for suffix, heading, options in questions(store, item) if form != "words" else ():
        inputs = (
            f'<label><input name={ANSWER}_#{suffix} value="{value}" type={kind}> {label}</label>'
            for value, label in options.items()
        )
        lines.append(f"<p>{heading}<br>{(' ' if heading else '<br>').join(inputs)}</p>")
    return "".join(lines) + f"<input name={COMMENT}_# placeholder=Comment aria-label=Comment>"


def submissions(path: Path) -> Iterator[Submission]:
    columns = Columns(
        {"WorkerId": [], "Input.store": []}, {"AssignmentId": [], "AssignmentStatus": []}
    )
    for row in read_frame(Source(path), columns).iter_rows(named=True):
        place = f"{row['source']}, line {row['line']}"
        if not row["WorkerId"]:
            raise InputError(f"{place}: the WorkerId is missing.")
        yield Submission(
            *(place, row["Input.store"], row["WorkerId"], _filled(row, place)),
            assignment=row.get("AssignmentId"),
            is_rejected=(row.get("AssignmentStatus") or "").lower() == "rejected",
        )


def _filled(row: Mapping[str, Any], place: str) -> dict[str, list[str]]:
    """A field comes back as `Answer.a_3` with its values, as `Answer.a_3.VALUE` with true or false,
    or inside the JSON of `Answer.taskAnswers`."""
    cells = {
        name.removeprefix("Answer."): cell
        for name, cell in row.items()
        if name.startswith("Answer.") and cell
    }
    try:
        for name, value in json.loads(cells.pop("taskAnswers", "[{}]"))[0].items():
            if isinstance(value, dict):
                cells |= {f"{name}.{option}": str(is_on) for option, is_on in value.items()}
            elif value is not None:
                cells[name] = "|".join(value) if isinstance(value, list) else str(value)
    except ValueError, LookupError, AttributeError, TypeError:
        raise InputError(f"{place}: Answer.taskAnswers is broken.") from None
    fields: dict[str, list[str]] = {}
    for column, cell in cells.items():
        name, _, option = column.partition(".")
        if option and cell.lower() == "true":
            fields.setdefault(name, []).append(option)
        elif not option and cell != _BLANK:
            fields[name] = [cell] if name.startswith(COMMENT) else cell.split("|")
    return fields
