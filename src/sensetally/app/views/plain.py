"""Values as the pages get them. Every rule is applied here, so that the pages only draw."""

import msgspec
import polars as pl

type Figures = tuple[int, int, int]
"""A share and its interval, in per cent."""
type Marked = list[str]
"""A sentence, as the text before its word, the word, and the text after."""

_TEXT, _START, _END = pl.col("text").str, pl.col("start"), pl.col("end")
MARKED = pl.concat_list(_TEXT.head(_START), _TEXT.slice(_START, _END - _START), _TEXT.slice(_END))
NAME = pl.concat_str("lemma", "pos", separator=".")


class View(msgspec.Struct, rename="camel", omit_defaults=True):
    """A field that has its default is left out of the JSON."""


def percent(share: float) -> int:
    """As `show` rounds it."""
    return round(share * 100)


def figures(share: float, low: float, high: float) -> Figures:
    return percent(share), percent(low), percent(high)
