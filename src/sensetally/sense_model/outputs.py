"""What the network says of each word piece, and how pieces add up to a span.

Training and the shipped path both use these, so they work on NumPy's arrays and PyTorch's alike.
"""

from typing import Any

from sensetally.plain_types import Tag

WIDTH = 256
MEANING, GRAMMAR = slice(0, WIDTH), slice(WIDTH, None)
# The other outputs count from the end, so that they are found in `GRAMMAR` alone too.
_BOND = 32
_OPENS, _CLOSES = slice(-2 * _BOND, -_BOND), slice(-_BOND, None)
INFLECTED, THRESHOLD, COMMONNESS = range(_OPENS.start - 3, _OPENS.start)
"""Whether the word is a form of another; the score that a sense must beat to fit this usage; and,
in a definition, how common a sense that is so defined tends to be."""
TAGS = slice(INFLECTED - len(Tag), INFLECTED)
OUTPUTS = WIDTH - TAGS.start

SCALE = 20.0
"""From a cosine to a logit."""
USAGE_CONTEXT, DEFINITION_CONTEXT = 0.6, 2.0
"""The weight of the whole text, where the word's own is 1."""


def meaning(first: Any, last: Any, text: Any, context: float) -> Any:
    """From the mean outputs of a span's first word, its last word and its text."""
    return (first[:, MEANING] + last[:, MEANING]) / 2 + context * text[:, MEANING]


def bond(first: Any, last: Any) -> Any:
    """The logit that two words open and close one expression."""
    units = (first[:, _OPENS] + last[:, _CLOSES]).clip(0)
    return (units[:, : _BOND // 2] - units[:, _BOND // 2 :]).sum(1) / 2


def threshold(first: Any, last: Any) -> Any:
    """The logit of "none of these", which a sense's own must beat."""
    return SCALE / 4 + (first[:, THRESHOLD] + last[:, THRESHOLD]) / 2
