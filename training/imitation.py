"""A step in which a pupil learns to give the outputs of the large English model."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sensetally.encoder.windows import Cutter
from sensetally.plain_types import Array, Span
from sensetally.sense_model import outputs
from sensetally.sense_model.outputs import COMMONNESS, INFLECTED, MEANING, SCALE, TAGS
from training.lessons import defined, some_senses
from training.losses import NEVER, beside, vectors
from training.material import Material
from training.network import Network
from training.packing import Packed, pack
from training.styles import recased

TRANSLATIONS, EQUIVALENTS = "translations", "equivalents"
_WEIGHTS = {
    "words": 2.0,
    "usage": 2.0,
    "definition": 3.0,
    "choice": 1.5,
    "grammar": 0.7,
    "numbers": 0.03,
    "aligned": 2.0,
}
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\d_\u3400-\u9fff]+")
_USAGES_AN_ENTRY = 6
_SAME_WORD = 0.45
_SOFTER = 0.7


@dataclass
class ImitationStep:
    pupil: Packed
    teacher: Packed
    """Each has English words, usages, the words of translated sentences, and definitions."""
    words: int
    usage_entries: Array
    is_spaced: Array
    sentences: tuple[Array, Array]
    """For each word of the translations and of their English, its sentence."""
    sense_entries: Array


def imitation_step(
    material: Material,
    mix: Mapping[str, float],
    size: int,
    cutters: tuple[Cutter, Cutter],
    rng: random.Random,
) -> ImitationStep:
    """`mix` has the share of each source, in the `size` characters that the pupil reads."""
    words, usages, translations, definitions = [], [], [], []
    for source, share in mix.items():
        room = share * size
        while room > 0:
            if source == TRANSLATIONS:
                translations.append(rng.choice(material.translations))
                room -= len(translations[-1][0])
            elif source == EQUIVALENTS:
                usages.append((*rng.choice(material.equivalents), -1))
                room -= len(usages[-1][0][0])
            else:
                lesson = rng.choice(material.sources[source])
                entry = lesson[0].senses[0].entry
                for item in rng.sample(lesson, min(len(lesson), _USAGES_AN_ENTRY)):
                    span = recased(item.text, rng), *item.senses[0][:2]
                    usages.append((span, span, entry))
                    words += _words(span[0])
                    room -= len(item.text)
                for span in defined(
                    material, entry, some_senses(material.entries[entry], set(), rng), rng
                ):
                    definitions.append((span, entry))
                    room -= len(span[0])
    packs, sentences = [], []
    for side, cutter in enumerate(cutters):
        translated = [_words(pair[side]) for pair in translations]
        spans = [
            *words,
            *(one[side] for one in usages),
            *(span for own in translated for span in own),
        ]
        packs.append(pack(cutter, [*spans, *(span for span, _ in definitions)], len(definitions)))
        sentences.append(np.arange(len(translated)).repeat(list(map(len, translated))))
    return ImitationStep(
        *packs,
        len(words),
        np.array([entry for *_, entry in usages]),
        np.array([" " in text[start:end] for _, (text, start, end), _ in usages], np.float32),
        tuple(sentences),
        np.array([entry for _, entry in definitions]),
    )


def _words(text: str) -> list[Span]:
    return [(text, *word.span()) for word in _WORD.finditer(text)]


def imitation_losses(pupil: Network, teacher: Network, step: ImitationStep) -> dict[str, Tensor]:
    with torch.no_grad():
        wanted = teacher(step.teacher)
    words, usages, translated, definitions = zip(
        *(
            own.split(
                [step.words, len(step.usage_entries), len(sentences), len(step.sense_entries)],
                dim=1,
            )
            for own, sentences in zip((pupil(step.pupil), wanted), step.sentences, strict=True)
        ),
        strict=True,
    )
    senses = [vectors(own, outputs.DEFINITION_CONTEXT) for own in definitions]
    entries = beside(wanted, step.usage_entries)[:, None] == beside(wanted, step.sense_entries)
    choices = [
        _SOFTER
        * torch.cat(
            [
                (SCALE * vectors(own, outputs.USAGE_CONTEXT) @ options.T).masked_fill(
                    ~entries, NEVER
                ),
                outputs.threshold(*own[:2])[:, None],
            ],
            dim=1,
        )
        for own, options in zip(usages, senses, strict=True)
    ]
    is_spaced = beside(wanted, step.is_spaced)
    bonds = (
        _divergence(*(outputs.bond(*own[:2]) for own in usages)) @ is_spaced / (is_spaced.sum() + 5)
    )
    inflected = _divergence(*(own[0, :, INFLECTED] for own in words)).mean()
    # Function words, which are many and have no senses, count for little.
    content = 1.1 - words[1][0, :, TAGS].softmax(1)[:, -1]
    found = {
        "words": _distances(*words) @ content / content.sum(),
        "usage": _distances(*usages).mean(),
        "definition": (1 - (senses[0] * senses[1]).sum(1)).mean(),
        # Most of a vector says which word it is. The choice among the word's senses is what counts.
        "choice": _choice_divergence(*choices),
        "grammar": _choice_divergence(*(own[0, :, TAGS] for own in words))
        + (inflected + bonds) / 2,
        "numbers": functional.mse_loss(*(outputs.threshold(*own[:2]) for own in words))
        + 5 * functional.mse_loss(*(own[2, :, COMMONNESS] for own in definitions)),
    }
    if len(step.sentences[0]):
        together = beside(wanted, step.sentences[0])[:, None] == beside(wanted, step.sentences[1])
        found["aligned"] = _aligned_loss(*translated, together)
    return {name: _WEIGHTS[name] * value for name, value in found.items()}


def _aligned_loss(foreign: Tensor, english: Tensor, together: Tensor) -> Tensor:
    """Over the words of a sentence and of its translation that are each other's nearest."""
    ours, theirs = (functional.normalize(own[0, :, MEANING].detach()) for own in (foreign, english))
    cosines = ours @ theirs.T * together
    best, nearest = cosines.max(1)
    is_mutual = cosines.argmax(0)[nearest] == torch.arange(len(best), device=best.device)
    english = english[:, nearest]
    weights = (is_mutual & (best > _SAME_WORD)) * (1.1 - english[0, :, TAGS].softmax(1)[:, -1])
    thresholds = outputs.threshold(*foreign[:2]) - outputs.threshold(*english[:2])
    return (_distances(foreign, english) + 0.01 * thresholds**2) @ weights / (weights.sum() + 10)


def _distances(ours: Tensor, theirs: Tensor) -> Tensor:
    return 1 - (vectors(ours, outputs.USAGE_CONTEXT) * vectors(theirs, outputs.USAGE_CONTEXT)).sum(
        1
    )


def _choice_divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    return functional.kl_div(ours.log_softmax(1), theirs.softmax(1), reduction="batchmean")


def _divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    """Of two sets of logits."""
    surprise, wanted = functional.binary_cross_entropy_with_logits, theirs.sigmoid()
    return surprise(ours, wanted, reduction="none") - surprise(theirs, wanted, reduction="none")
