"""A sense as the text that the network reads."""

from sensetally.plain_types import Concept, Span, fold

_MOST_SYNONYMS = 3  # A wordnet made by translation lists dozens, which would drown the gloss.


def definition(word: str, concept: Concept) -> Span:
    """`bank, shore: (geography) sloping land (slope)`, with the span of the word itself."""
    own = next((one for one in concept.words if fold(one) == word), word).replace("_", " ")
    synonyms = concept.synonyms(word)[:_MOST_SYNONYMS]
    head = concept.pattern if own in concept.pattern else f"{own} {concept.pattern}".strip()
    labels = f"({', '.join(concept.labels)}) " if concept.labels else ""
    above = f" ({', '.join(concept.hypernyms)})" if concept.hypernyms else ""
    text, start = f"{', '.join([head, *synonyms])}: {labels}{concept.gloss}{above}", head.index(own)
    return text, start, start + len(own)


def in_both_languages(word: str, concept: Concept, english: Concept) -> Concept:
    """A sense of a wordnet that is joined to English, with the English words and gloss."""
    own = [one for one in concept.words if fold(one) == word]
    return concept._replace(
        words=(*own, *english.words[: _MOST_SYNONYMS - 1], *concept.words),
        gloss=english.gloss,
        hypernyms=english.hypernyms,
    )
