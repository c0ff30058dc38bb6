"""`to_frame`: tagged usages as a data frame."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import batched
from typing import Any, Literal

import polars as pl

from sensetally.errors import check_choice
from sensetally.sense_model.tagging import TaggedUsage

_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("id", "lemma", "pos", "sense", "synset", "gloss"), pl.String),
    **dict.fromkeys(("probability", "rating", "other"), pl.Float64),
    "is_best": pl.Boolean,
    "context": pl.String,
    **dict.fromkeys(("start", "end"), pl.Int64),
    "source": pl.String,
    **dict.fromkeys(("line", "offset"), pl.Int64),
}
_ROWS_AT_ONCE = 50_000


def to_frame(
    tagged: Iterable[TaggedUsage],
    *,
    each_sense: bool = False,
    library: Literal["polars", "pandas"] = "polars",
) -> Any:
    """Puts tagged usages in a data frame, with one plain value in each cell.

    Args:
        tagged: What `tag`, `tag_text` or `SenseModel.tag` gave.
        each_sense: Give a row for each sense of each usage, and not only for its likeliest.
        library: `polars` or `pandas`.

    Returns:
        The fields of `TaggedUsage` as columns, with the `probability` and the `rating` of the row's
        `sense`. With `each_sense`, `is_best` takes the place of `synset` and `gloss`.

    Raises:
        OptionError: The library is another.
        ImportError: pandas is asked for, and is not installed.

    Examples:
        >>> tagged = sensetally.tag_text("The dog chased a cat.")
        >>> sensetally.to_frame(tagged)["lemma"].to_list()
        ['dog', 'chase', 'cat']
    """
    check_choice("library", library, ("polars", "pandas"))
    pandas = import_module("pandas") if library == "pandas" else None
    rows = (row for usage in tagged for row in _rows(usage, each_sense))
    parts = (pl.DataFrame(part, _COLUMNS, orient="row") for part in batched(rows, _ROWS_AT_ONCE))
    frame = pl.concat([pl.DataFrame(schema=_COLUMNS), *parts])
    frame = frame.drop(("synset", "gloss") if each_sense else "is_best")
    # polars' own to_pandas would need pyarrow too.
    return pandas.DataFrame({one.name: one.to_numpy() for one in frame}) if pandas else frame


def _rows(u: TaggedUsage, each_sense: bool) -> Iterator[tuple[object, ...]]:
    for sense in u.ratings if each_sense and u.ratings else [u.sense]:
        figures = u.probabilities.get(sense or ""), u.ratings.get(sense or ""), u.other
        place = u.context, u.start, u.end, u.source, u.line, u.offset
        yield u.id, u.lemma, u.pos, sense, u.synset, u.gloss, *figures, sense == u.sense, *place
